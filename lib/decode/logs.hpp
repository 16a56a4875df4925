#pragma once

#include <algorithm>
#include <cmath>
#include <limits>

namespace stripehmm::decode {

inline constexpr double log_zero = -std::numeric_limits<double>::infinity();

inline double log_add(double a, double b) {
  const double high = std::max(a, b);
  const double low = std::min(a, b);
  return low == log_zero ? high : high + std::log1p(std::exp(low - high));
}

/// exp(part - whole), where a part of zero has no share even in a whole of zero.
inline double share(double log_part, double log_whole) {
  if (log_part == log_zero) return 0;
  return log_part == log_whole ? 1 : std::exp(log_part - log_whole);
}

inline double share_of_first(double a, double b) { return share(a, log_add(a, b)); }

}  // namespace stripehmm::decode
