// The scalar reference: plain, in double, and sharing no arithmetic with the vector kernels.
// Every function may be called from any thread, and takes O(M L) time.
#pragma once

#include <cstddef>
#include <optional>

#include "stripehmm/alphabet.hpp"
#include "stripehmm/export.hpp"
#include "stripehmm/matrix.hpp"
#include "stripehmm/model.hpp"

namespace stripehmm::reference {

/// In O(M) memory.
STRIPEHMM_API Score score(const Model& model, Residues residues,
                          Algorithm algorithm = Algorithm::forward);

/// In O(M L) memory. `target_length` sets the length model, for a part of a longer target.
STRIPEHMM_API Matrix matrix(const Model& model, Residues residues, Algorithm algorithm,
                            std::optional<std::size_t> target_length = {});

}  // namespace stripehmm::reference
