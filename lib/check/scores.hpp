#pragma once

#include "stripehmm/check.hpp"

namespace stripehmm::detail {

/// Forward, Backward and Viterbi: the public calls, each arithmetic in each layout alone, and the
/// kept rows.
void check_scores(const CheckCase& test, CheckReport& report);

}  // namespace stripehmm::detail
