// Decoding by its definitions, on whole matrices of the scalar reference.
#pragma once

#include "decode/choosers.hpp"
#include "decode/tally.hpp"
#include "decode/target.hpp"
#include "stripehmm/decode.hpp"
#include "stripehmm/path.hpp"

namespace stripehmm::decode::reference {

/// Forward and Backward of one target.
class Matrices {
 public:
  explicit Matrices(const Target& target);

  Posteriors posteriors() const;

  /// Returns the log odds.
  double add_counts(double weight, Tally& tally) const;

 private:
  void count_cell(std::size_t i, std::size_t k, double weight, Tally& tally) const;

  const Target& target_;
  Matrix f_, b_;
};

AccuratePath optimal_accuracy_path(const Target& target, const Posteriors& all);
ViterbiPath viterbi_path(const Target& target);
double sample_paths(const Target& target, const Draws& draws);

}  // namespace stripehmm::decode::reference
