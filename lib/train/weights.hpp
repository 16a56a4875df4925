#pragma once

#include "stripehmm/grid.hpp"

namespace stripehmm::training {

/// Position-based sequence weights (Henikoff and Henikoff 1994), on expected counts in place of an
/// alignment. They keep a crowd of near copies from drowning the distant members.
class Weigher {
 public:
  /// Gives every sequence a weight of 1.
  Weigher() = default;
  /// From the unweighted match counts of the whole set.
  explicit Weigher(const Grid<double>& counts);

  /// From the match counts of one sequence. It is the square root of Henikoff's weight, whose
  /// mean over the set is 1: the full weight costs the common members more than it gains the rest.
  double operator()(const Grid<double>& counts) const;

 private:
  Grid<double> worth_;  // Of each letter at each node.
};

}  // namespace stripehmm::training
