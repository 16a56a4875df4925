#include "probe.hpp"

#include "simd/lookup.hpp"
#include "simd/semiring.hpp"

namespace stripehmm::simd::STRIPEHMM_ISA {
namespace {

template <class R>
void put(R x, double* out) {
  convert<Doubles>(x).store_unaligned(out);
}

template <std::size_t run, class R>
void put_spreads(R x, test::LaneValues* out) {
  put(spread<run>(x), *out);
  if constexpr (2 * run < V) put_spreads<2 * run>(x, out + 1);
}

template <class R>
void move(R x, test::Moves& out) {
  put(shift<1>(x, R(-7)), out.shifted_one);
  put(shift<2>(x, R(-7)), out.shifted_two);
  put(flip<V - 1>(x), out.reversed);
  put(convert<Floats>(x), out.converted);
  put_spreads<1>(x, out.spread);
  out.total = total(Scaled<R>{x}).value;
}

void run(test::Probe& probe) {
  const Floats x = Floats::load_unaligned(probe.x);
  probe.lanes = V;
  probe.lookup_block = lookup_block;
  move(x, probe.floats);
  move(widen(x), probe.doubles);
  put(exponent(x), probe.exponent);
  put(mantissa(x), probe.mantissa);
  put(whole(x), probe.whole);
  put(scaled_down(Floats(1.5F), Floats(0) - whole(x)), probe.scaled_down);
  put(log_add_term(x), probe.term);
  put(quick_log_add_term(Floats(0) - x), probe.quick_term);
  put(log_add_term(widen(x)), probe.precise_term);
  put(exponent(widen(x)), probe.wide_exponent);
  put(mantissa(widen(x)), probe.wide_mantissa);
  Floats odds[lookup_block];
  look_up(probe.table, probe.codes, odds);
  for (std::size_t k = 0; k < lookup_block; ++k) put(odds[k], probe.looked_up[k]);
}

}  // namespace
}  // namespace stripehmm::simd::STRIPEHMM_ISA

namespace stripehmm::test {

template <Isa>
void run_probe(Probe& probe) {
  simd::STRIPEHMM_ISA::run(probe);
}
template void run_probe<simd::STRIPEHMM_ISA::this_isa>(Probe&);

}  // namespace stripehmm::test
