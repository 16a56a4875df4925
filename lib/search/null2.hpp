#pragma once

#include <cstddef>
#include <vector>

#include "stripehmm/grid.hpp"
#include "stripehmm/model.hpp"
#include "stripehmm/path.hpp"

namespace stripehmm::detail {

/// Null2 of a multi-domain region: the mean, over sampled paths, of the odds that each path's own
/// domains give a residue.
class SampledNull2 {
 public:
  SampledNull2(const Model& model, Residues region);

  void add(const Path& path);

  /// [0..L]: the log odds summed over the region's first i residues.
  std::vector<double> cumulative_nats() const;

 private:
  Alphabet alphabet_;
  Residues region_;
  Grid<double> sums_;           // [0..M][K]: the match odds of nodes 1 to k.
  std::vector<double> excess_;  // [0..L]: odds - 1, summed over the paths.
  std::vector<double> odds_;    // By code, of one domain.
  bool ambiguous_;              // The region has a code that is no plain letter.
  std::size_t paths_ = 0;
};

}  // namespace stripehmm::detail
