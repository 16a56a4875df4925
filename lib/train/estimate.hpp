#pragma once

#include "stripehmm/counts.hpp"
#include "stripehmm/prior.hpp"
#include "stripehmm/profile.hpp"
#include "train/posterior_mean.hpp"

namespace stripehmm::training {

/// What one count is worth against the prior.
struct Trust {
  double emissions = 1, transitions = 1;
};

/// Makes a HMMER3 profile from counts alone, as the mean under the standard prior.
class Estimator {
 public:
  explicit Estimator(Alphabet alphabet);

  /// Negative counts, which subtraction can leave, are taken as zero.
  Profile operator()(const Counts& counts, Trust trust) const;

 private:
  Prior prior_;
  PosteriorMean emissions_;
};

}  // namespace stripehmm::training
