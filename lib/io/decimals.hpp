#pragma once

#include <charconv>
#include <cmath>
#include <cstddef>
#include <cstdint>

namespace stripehmm::detail {

/// What `write_five_decimals` may need.
inline constexpr std::size_t max_decimals_size = 32;

/// Writes as "%.5f" does, but with no "-0.00000", and returns the end. A table has millions of
/// these, and this is several times faster than to_chars. No score reaches 1e14, from which on it
/// writes the shortest exact form.
inline char* write_five_decimals(char* out, double value) {
  if (!(std::abs(value) < 1e14)) return std::to_chars(out, out + max_decimals_size, value).ptr;
  const auto units = static_cast<std::uint64_t>(std::rint(std::abs(value) * 1e5));
  if (value < 0 && units > 0) *out++ = '-';
  out = std::to_chars(out, out + 15, units / 100'000).ptr;
  std::to_chars(out, out + 6, 100'000 + units % 100'000);  // The 1 keeps the leading zeros.
  *out = '.';
  return out + 6;
}

}  // namespace stripehmm::detail
