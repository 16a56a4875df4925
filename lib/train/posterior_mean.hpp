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
  static constexpr std::size_t most_components = 20;

  explicit PosteriorMean(std::vector<Dirichlet> components);

  /// Turns counts, none negative, into probabilities.
  void apply(std::span<double> row) const;

 private:
  using ByComponent = std::array<float, most_components>;

  void add_term(ByComponent& sums, std::size_t term, double count) const;

  std::vector<Dirichlet> components_;
  std::vector<double> totals_;  // Of each component's pseudocounts.
  // [letter, or K for the total][step]: that count's term in ln P(counts | component).
  Grid<ByComponent> terms_;
};

}  // namespace stripehmm::training
