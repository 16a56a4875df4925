// Every family of kernels has a line here.
#include "stripehmm/check.hpp"

#include "check/decoding.hpp"
#include "check/scores.hpp"
#include "stripehmm/filters.hpp"

namespace stripehmm {

void check(const CheckCase& test, CheckReport& report) {
  detail::check_scores(test, report);
  detail::check_decoding(test, report);
  check_filters(test, report);
}

}  // namespace stripehmm
