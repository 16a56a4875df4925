// Which arithmetics a target goes through. Each answer is used only where it is known to be
// right; otherwise the next one runs. The last has doubles of unbounded range, and is always right.
//
// Range is the scaled kernels' own business (simd/range.hpp). What is left to judge is rounding.
// The special states are doubles, so float rounding adds up only along the part of a path that is
// in the core. An answer is used if that sum fits the tolerance with every rounding at its largest
// and all of one sign, as they can be when a target repeats or the nodes are alike.
#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "score/chain.hpp"
#include "simd/score_kernels.hpp"
#include "stripehmm/score.hpp"

namespace stripehmm::detail {

class Ladder {
 public:
  Ladder(const Chain& chain, std::size_t lanes);

  /// From the fastest to the safest.
  std::span<const simd::Arithmetic> rungs(Kernel kernel) const;

  /// False where the kernel's own checks could not be trusted.
  bool applies(simd::Arithmetic arithmetic, std::size_t length) const;

  /// With a sequence to a lane, one lane has all the nodes, and emissions are floats even where the
  /// arithmetic has doubles.
  bool applies_in_lanes(simd::Arithmetic arithmetic, std::size_t length) const;

  /// False where a try does not apply, or would most likely be wasted.
  bool worth_trying(simd::Arithmetic arithmetic, std::size_t length) const;

  /// Whether a kernel's answer, which is NaN if it left its range, can be used. Decoding knows
  /// `expected_core`, the length less the flanks' posteriors, which scoring can only estimate.
  bool accepts(simd::Arithmetic arithmetic, double log2_odds, std::size_t length,
               std::optional<double> expected_core = {}) const;

 private:
  bool exponents_exact(double log2_odds, std::size_t length) const;
  bool rounding_fits(simd::Arithmetic arithmetic, double bits, std::size_t length,
                     std::optional<double> expected_core = {}) const;

  const Model* model_;
  std::size_t nodes_in_lane_;  // Of a striped row.
  bool sums_;
  double emission_gain_;  // The most bits that an emission can gain, and at least 1.
  double row_gain_;       // The same for a cell in one row, over all its routes.
  double wing_depth_;     // How many bits the least entry weight lies under the greatest.
  double row_steps_;      // How many times the usual roundings a row may have, with its deletions.
  std::optional<double> hit_length_;  // Where hits are optional, how many residues one can hold.
};

}  // namespace stripehmm::detail
