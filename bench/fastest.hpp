#pragma once

#include <algorithm>
#include <chrono>

namespace stripehmm::bench {

/// The seconds of the fastest run of `work`, which runs for about `budget` seconds and at least
/// twice, so that tables and buffers are there.
template <class Work>
double fastest(const Work& work, double budget) {
  using Clock = std::chrono::steady_clock;
  double best = 1e9, spent = 0;
  for (int run = 0; run < 2 || spent < budget; ++run) {
    const auto start = Clock::now();
    work();
    const double taken = std::chrono::duration<double>(Clock::now() - start).count();
    best = std::min(best, taken);
    spent += taken;
  }
  return best;
}

}  // namespace stripehmm::bench
