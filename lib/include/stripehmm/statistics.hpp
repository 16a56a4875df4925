// From bit scores to P-values and E-values. P-values are kept as natural logs, since those of good
// hits are too small for a double.
#pragma once

#include "stripehmm/export.hpp"
#include "stripehmm/profile.hpp"

namespace stripehmm {

/// ln P(score >= `bits`) under a Gumbel distribution, as MSV and Viterbi scores have.
STRIPEHMM_API double gumbel_log_p(double bits, const ScoreDistribution& distribution);

/// The score whose Gumbel P-value is `p`: -inf for p >= 1, and +inf for p <= 0.
STRIPEHMM_API double gumbel_bits(double p, const ScoreDistribution& distribution);

/// The high Forward scores of random sequences. In local mode it is `{calibration.forward}`.
struct ForwardTail {
  ScoreDistribution exponential;
  /// P is also at most 2^-bits, as it is for any ratio of likelihoods. That is the closer bound for
  /// high scores when the fitted slope is under ln 2.
  bool bounded = false;
};

/// ln P(score >= `bits`). It is 0 below the tail.
STRIPEHMM_API double tail_log_p(double bits, const ForwardTail& tail);

/// How many of `search_space` unrelated targets are expected to score as well.
STRIPEHMM_API double e_value(double log_p, double search_space);

}  // namespace stripehmm
