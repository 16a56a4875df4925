#pragma once

#include "stripehmm/check.hpp"

namespace stripehmm::detail {

/// Posteriors, paths, samples, counts and score coefficients.
void check_decoding(const CheckCase& test, CheckReport& report);

}  // namespace stripehmm::detail
