// The decoding kernels on cases too large to list.
#include <doctest/doctest.h>

#include "check/decoding.hpp"
#include "support/report.hpp"

using namespace stripehmm;
using namespace stripehmm::test;

TEST_CASE("the decoding kernels pass the check on its hard cases") {
  CheckReport report;
  for (const CheckCase& test : hard_cases(5)) detail::check_decoding(test, report);
  expect_passed(report);
}
