// Decoding on the vector kernels. Each call tries one arithmetic, on a target that is not empty,
// and gives nothing if that cannot run the model or its answer cannot be trusted.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "decode/passes.hpp"
#include "decode/tally.hpp"

namespace stripehmm::decode::striped {

std::optional<HitPosteriors> hit_posteriors(const Job& job);
std::optional<HitPosteriors> visit_posteriors(const Job& job, const PosteriorRow& take);
std::optional<AccuratePath> optimal_accuracy_path(const Job& job);

/// In Viterbi's arithmetic.
std::optional<ViterbiPath> viterbi_path(const Job& job);
/// In scaled float or in logs.
std::optional<double> sample_paths(const Job& job, const Draws& draws);

/// The counts of many sequences, which stay striped until the end.
class Counter {
 public:
  Counter(const Tables& tables, Tally& tally) : tables_(tables), tally_(tally) {}

  /// Returns the log odds.
  std::optional<double> add(const Job& job, double weight);

  /// Moves the counts inside the core to the tally, which has had the others all along.
  void finish();

 private:
  void unstripe(std::span<const double> totals, const ScaledUnits* units);

  const Tables& tables_;
  Tally& tally_;
  std::vector<double> scaled_, plain_;  ///< In the layout of simd::PassKernels::counts.
  float* clean_sums_ = nullptr;         ///< The workspace's sums, while they are known to be zero.
};

}  // namespace stripehmm::decode::striped
