#include <doctest/doctest.h>

#include <cmath>
#include <numbers>
#include <numeric>

#include "check/random_cases.hpp"
#include "probe.hpp"
#include "simd/dispatch.hpp"

namespace stripehmm::test {
namespace {

void check_moves(const Moves& got, const float* x, std::size_t V) {
  CHECK(got.total == doctest::Approx(std::accumulate(x, x + V, 0.0)).epsilon(1e-6));
  for (std::size_t z = 0; z < V; ++z) {
    CHECK(got.shifted_one[z] == (z < 1 ? -7 : x[z - 1]));
    CHECK(got.shifted_two[z] == (z < 2 ? -7 : x[z - 2]));
    CHECK(got.reversed[z] == x[V - 1 - z]);
    CHECK(got.converted[z] == x[z]);
    for (std::size_t level = 0, run = 1; run < V; ++level, run *= 2) {
      CHECK(got.spread[level][z] == x[z - z % (2 * run) + run - 1]);
    }
  }
}

void check_lane(const Probe& got, std::size_t z) {
  const double x = got.x[z];
  INFO("x = ", x);
  CHECK(got.exponent[z] == std::ilogb(x));
  CHECK(got.mantissa[z] == std::ldexp(x, -std::ilogb(x)));
  CHECK(got.whole[z] == std::nearbyint(x));
  CHECK(got.scaled_down[z] == 1.5 * std::exp2(-got.whole[z]));
  // The bounds of log_add.hpp: the worst errors in a scan of x in steps of 2e-6, rounded up.
  const double term = std::log1p(std::exp2(-x)) / std::numbers::ln2;
  CHECK(std::abs(got.term[z] - term) <= 6e-7 * term);
  CHECK(std::abs(got.quick_term[z] - term) <= std::max(x < 14 ? 3e-7 : 3e-8, 6e-7 * term));
  CHECK(std::abs(got.precise_term[z] - term) <= 1e-12 * term);
  CHECK(got.wide_exponent[z] == got.exponent[z]);
  CHECK(got.wide_mantissa[z] == got.mantissa[z]);
  for (std::size_t k = 0; k < got.lookup_block; ++k) {
    CHECK(got.looked_up[k][z] == got.table[got.codes[z] * got.lookup_block + k]);
  }
}

TEST_CASE("each primitive does what a plain loop does") {
  detail::RandomCases random(1);
  Probe probe{};
  std::iota(std::begin(probe.table), std::end(probe.table), 0.0F);
  for (const Isa isa : supported_isas()) {
    INFO(name(isa));
    for (int round = 0; round < 2000; ++round) {
      for (float& x : probe.x) x = static_cast<float>(random.unit() * random.unit() * 50);
      for (std::int32_t& code : probe.codes) code = static_cast<std::int32_t>(random.below(32));
      simd::dispatch(isa, []<Isa I>() { return &run_probe<I>; })(probe);
      check_moves(probe.floats, probe.x, probe.lanes);
      check_moves(probe.doubles, probe.x, probe.lanes);
      for (std::size_t z = 0; z < probe.lanes; ++z) check_lane(probe, z);
    }
  }
}

}  // namespace
}  // namespace stripehmm::test
