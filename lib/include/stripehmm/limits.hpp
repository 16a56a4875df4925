// Input past these limits is refused.
#pragma once

#include <cstddef>

namespace stripehmm {

inline constexpr std::size_t max_profile_length = 100'000;
inline constexpr std::size_t max_sequence_length = 2'000'000'000;

}  // namespace stripehmm
