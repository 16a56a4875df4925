#include "stripehmm/check.hpp"

#include <doctest/doctest.h>

#include <cmath>
#include <limits>
#include <set>

#include "stripehmm/score.hpp"
#include "support/report.hpp"

namespace stripehmm {
namespace {

// A pipeline's own kernel: ours, with `fault` applied to each score.
CheckReport check_with(const std::function<void(Score&)>& fault) {
  const CheckedKernel kernel{"theirs", Algorithm::forward,
                             [&](const Model& model, auto sequences, std::span<Score> scores) {
                               Workspace workspace;
                               score_batch(PreparedProfile(model), sequences, scores, workspace);
                               for (Score& score : scores) fault(score);
                             }};
  CheckReport report;
  check(hard_cases()[4], {&kernel, 1}, report);
  return report;
}

TEST_CASE("every kernel passes the hard cases, on every instruction set") {
  CheckReport report;
  for (const CheckCase& test : hard_cases()) check(test, report);
  test::expect_passed(report);

  std::set<std::string> kernels;
  for (const CheckResult& result : report.results()) kernels.insert(result.kernel);
  for (const Isa isa : supported_isas()) {
    for (const std::string algorithm : {"forward/", "backward/"}) {
      for (const char* kernel :
           {"auto", "auto-batch", "float-striped", "float-lanes", "double-striped", "double-lanes",
            "extended-striped", "extended-lanes", "log-striped", "split-log-striped",
            "split-log-lanes", "log-rows"}) {
        const std::string wanted = algorithm + kernel + "/" + std::string(name(isa));
        CHECK_MESSAGE(kernels.contains(wanted), wanted);
      }
    }
  }
}

TEST_CASE("a caller's right kernel passes") {
  test::expect_passed(check_with([](Score&) {}));
}

TEST_CASE("a planted fault is caught") {
  CHECK_FALSE(check_with([](Score& s) { s.bits += 0.003; }).passed());
  CHECK_FALSE(check_with([](Score& s) { s.log_prob -= 0.003; }).passed());
  CHECK_FALSE(check_with([](Score& s) { s.bits = std::max(s.bits, -1e30); }).passed());
  CHECK_FALSE(check_with([](Score& s) { s.bits = std::nan(""); }).passed());
}

TEST_CASE("a report keeps the error that is nearest to its allowance") {
  CheckReport report;
  report.add({"k", "m", 1, 0.5, 10, "p", "large"});
  report.add({"k", "m", 2, 0.2, 0.1, "p", "failed"});
  report.add({"k", "m", 1, 0, 0, "p", "exact"});
  REQUIRE(report.results().size() == 1);
  CHECK(report.results()[0].sequence == "failed");
  CHECK(report.results()[0].comparisons == 4);
  CHECK_FALSE(report.passed());
}

}  // namespace
}  // namespace stripehmm
