#include "stripehmm/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace stripehmm {

double gumbel_log_p(double bits, const ScoreDistribution& distribution) {
  const double exponent = -distribution.lambda * (bits - distribution.location);
  // Below this, 1 - exp(-y) is y to the last bit, and y itself may underflow.
  constexpr double negligible = -40;
  return exponent < negligible ? exponent : std::log(-std::expm1(-std::exp(exponent)));
}

double gumbel_bits(double p, const ScoreDistribution& distribution) {
  const double y = -std::log1p(-std::clamp(p, 0.0, 1.0));
  return distribution.location - std::log(y) / distribution.lambda;
}

double tail_log_p(double bits, const ForwardTail& tail) {
  const auto [location, lambda] = tail.exponential;
  const double log_p = bits < location ? 0 : -lambda * (bits - location);
  return tail.bounded ? std::min(log_p, -bits * std::numbers::ln2) : log_p;
}

double e_value(double log_p, double search_space) { return std::exp(log_p) * search_space; }

}  // namespace stripehmm
