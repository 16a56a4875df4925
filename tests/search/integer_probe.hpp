// The integer primitives of one instruction set, for baseline code to call.
#pragma once

#include <cstddef>

#include "stripehmm/isa.hpp"

namespace stripehmm::test {

template <class T>
struct IntegerProbe {
  static constexpr std::size_t most_lanes = 64;

  T a[most_lanes]{}, b[most_lanes]{};

  std::size_t lanes = 0;
  T shifted[most_lanes]{}, larger[most_lanes]{};
  T largest = 0;
  bool any_above = false;
};

template <Isa, class T>
void run_probe(IntegerProbe<T>& probe);

}  // namespace stripehmm::test
