#pragma once

#include <doctest/doctest.h>

#include "stripehmm/check.hpp"

namespace stripehmm::test {

/// Fails once for each kernel and mode that failed, and if nothing was compared.
inline void expect_passed(const CheckReport& report) {
  CHECK_FALSE(report.results().empty());
  for (const CheckResult& r : report.results()) {
    CHECK_MESSAGE(r.passed(), r.kernel, " in ", r.mode, " is off by ", r.error, " on ", r.profile,
                  " and ", r.sequence);
  }
}

}  // namespace stripehmm::test
