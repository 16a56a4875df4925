// Which arithmetics a target goes through. Each answer is used only where it is known to be
// right; otherwise the next one runs. Log space, the last, is always right.
//
// Range is the scaled kernels' own business (simd/range.hpp). What is left to judge is rounding.
#pragma once

#include <cstddef>
#include <span>

#include "score/chain.hpp"
#include "simd/score_kernels.hpp"
#include "stripehmm/score.hpp"

namespace stripehmm::detail {

class Ladder {
 public:
  explicit Ladder(const Chain& chain);

  /// From the fastest to the safest.
  std::span<const simd::Arithmetic> rungs(Kernel kernel) const;

  /// False where the kernel's own checks could not be trusted.
  bool applies(simd::Arithmetic arithmetic, std::size_t length) const;

  /// False also where a try would most likely be wasted.
  bool worth_trying(simd::Arithmetic arithmetic, std::size_t length) const;

  /// Whether a kernel's answer, which is NaN if it left its range, can be used.
  bool accepts(simd::Arithmetic arithmetic, double log2_odds, std::size_t length) const;

 private:
  bool exponents_exact(simd::Arithmetic arithmetic, double log2_odds, std::size_t length) const;

  const Model* model_;
  bool sums_, flanks_off_;
  bool short_hits_;
  double gain_per_row_;  // The most bits that a cell can gain in one row.
  double wing_depth_;    // How many bits the least entry weight lies under the greatest.
  std::size_t nodes_;
};

}  // namespace stripehmm::detail
