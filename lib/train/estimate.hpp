#pragma once

#include "stripehmm/counts.hpp"
#include "stripehmm/prior.hpp"
#include "stripehmm/profile.hpp"
#include "train/posterior_mean.hpp"

namespace stripehmm::training {

/// Makes a HMMER3 profile from counts alone, as the one that best predicts another sequence.
class Estimator {
 public:
  explicit Estimator(Alphabet alphabet);

  /// Negative counts, which subtraction can leave, are taken as zero.
  Profile operator()(const Counts& counts, bool final) const;

 private:
  Prior prior_;
  PosteriorMean emissions_;
};

}  // namespace stripehmm::training
