#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "stripehmm/check.hpp"

namespace stripehmm {
namespace {

// How much of its allowance an error takes. An exact kernel has none.
double severity(const CheckResult& result) {
  return result.error == 0 ? 0 : result.error / result.allowed;
}

}  // namespace

double allowed_error_bits(double reference_bits) {
  return 0.002 + (std::isfinite(reference_bits) ? 2e-6 * std::abs(reference_bits) : 0);
}

void CheckReport::add(CheckResult result) {
  if (std::isnan(result.error)) result.error = std::numeric_limits<double>::infinity();
  const auto [at, is_new] = index_.try_emplace({result.kernel, result.mode}, results_.size());
  if (is_new) return results_.push_back(std::move(result));
  CheckResult& worst = results_[at->second];
  const std::uint64_t comparisons = worst.comparisons + result.comparisons;
  if (severity(result) > severity(worst)) worst = std::move(result);
  worst.comparisons = comparisons;
}

bool CheckReport::passed() const {
  return std::all_of(results_.begin(), results_.end(),
                     [](const CheckResult& result) { return result.passed(); });
}

}  // namespace stripehmm
