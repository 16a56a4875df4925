#pragma once

#include "io/bytes.hpp"

namespace stripehmm::detail {

/// Moves both ends of `range` on to where a header line starts. Throws Error unless the source is
/// a plain FASTA file.
ByteRange align_to_records(const Source& source, ByteRange range);

}  // namespace stripehmm::detail
