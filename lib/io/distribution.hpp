#pragma once

#include <cmath>
#include <numeric>
#include <span>

namespace stripehmm::detail {

inline double sum_of(std::span<const double> values) {
  return std::accumulate(values.begin(), values.end(), 0.0);
}

/// Whether a file's probabilities sum to one, within 0.01.
inline bool near_one(double sum) { return std::abs(sum - 1) <= 0.01 + 1e-12; }

/// Scales `values` to sum to one. Zeros become uniform.
inline void normalise(std::span<double> values) {
  const double sum = sum_of(values);
  for (double& value : values) {
    value = sum > 0 ? value / sum : 1 / static_cast<double>(values.size());
  }
}

template <class... Doubles>
void normalise_each(Doubles&... values) {
  const double sum = (values + ...);
  ((values = sum > 0 ? values / sum : 1.0 / sizeof...(values)), ...);
}

}  // namespace stripehmm::detail
