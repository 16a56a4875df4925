// Holds a long sequence to the limits as early as its source allows.
#pragma once

#include <cstddef>

#include "io/text_stream.hpp"
#include "stripehmm/limits.hpp"

namespace stripehmm::detail {

struct RecordLimits {
  std::size_t residues = max_sequence_length;
  std::size_t bytes = max_sequence_bytes;  ///< At least `residues`.
};

/// Widens the window over the residues of the FASTA or FASTQ record whose header is at `header`,
/// and throws Error as soon as they pass a limit. In a plain file they are measured first, so that
/// the window never grows for a record that is refused.
///
/// It counts letters alone and stops at a comment, so the parser has the last word on the rest.
void read_long_record(TextStream& stream, std::size_t header, RecordLimits limits = {});

}  // namespace stripehmm::detail
