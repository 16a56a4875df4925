// The characters of an alignment's rows.
#pragma once

#include <algorithm>

namespace stripehmm::align {

inline char posterior_symbol(double posterior) {
  return "0123456789*"[std::clamp(static_cast<int>((posterior + 0.05) * 10), 0, 10)];
}

inline char lower_case(char letter) {
  return letter == '*' ? letter : static_cast<char>(letter | 0x20);
}

}  // namespace stripehmm::align
