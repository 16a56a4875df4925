// The weights of the scaled kernels. Each state has a unit of its own, chosen to make mm, mi, md
// and every entry weight 1, which leaves six multiplications in a cell.
#pragma once

#include <optional>
#include <vector>

#include "score/chain.hpp"
#include "simd/score_kernels.hpp"

namespace stripehmm::detail {

/// Everything here is in log2.
struct FoldedNode {
  double im, ii, dm, dd;
  double exit;      ///< From M_k.
  double emission;  ///< The factor on M_k's odds.
  /// A state's true value is its stored one times its unit. That of `to_match` is the entry weight.
  double match_unit, insert_unit, deletion_unit;
};

struct Folding {
  std::vector<FoldedNode> nodes;  ///< [0..M]
  double log2_exit_unit;
};

/// Empty where folding would divide by zero.
std::optional<Folding> fold(const Chain& chain);

/// The bounds of simd/range.hpp for a scaled arithmetic, or empty where its argument does not hold.
std::optional<simd::Range> safe_range(const Chain& chain, const Folding& folding,
                                      simd::Arithmetic arithmetic);

}  // namespace stripehmm::detail
