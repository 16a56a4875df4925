#pragma once

#include <cstddef>

namespace stripehmm::detail {

/// Throws Error if so many bytes for each residue are more than this machine has. Linux would grant
/// them piece by piece, and kill the process as it filled them.
void require_memory(std::size_t residues, std::size_t bytes_each);

}  // namespace stripehmm::detail
