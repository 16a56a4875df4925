#pragma once

#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "stripehmm/grid.hpp"
#include "stripehmm/prior.hpp"

namespace stripehmm::training {

/// The mean of a node's emissions, given its counts and a Dirichlet mixture (Sjolander et al.
/// 1996). Learning needs it for every node of hundreds of models, so the gamma functions are in a
/// table.
class PosteriorMean {
 public:
  /// From 1 to 20 components, of at most 20 letters.
  explicit PosteriorMean(std::span<const Dirichlet> components);

  /// Turns counts, none negative, into probabilities.
  void apply(std::span<double> row) const;

 private:
  using ByComponent = std::array<float, 20>;
  using ByLetter = std::array<float, 20>;

  // ln P(component, counts), less an amount that all components share.
  ByComponent log_shares(std::span<const double> row, double total) const;

  std::vector<ByLetter> pseudocounts_;  // Of each component.
  std::vector<double> totals_;          // Their sums.
  // [letter, or K for the total][step]: that count's term in ln P(counts | component).
  Grid<ByComponent> terms_;
};

}  // namespace stripehmm::training
