#include "integer_probe.hpp"

#include "simd/integer_primitives.hpp"

namespace stripehmm::test {

template <Isa, class T>
void run_probe(IntegerProbe<T>& probe) {
  namespace target = simd::STRIPEHMM_ISA;
  const auto a = target::Batch<T>::load_unaligned(probe.a);
  const auto b = target::Batch<T>::load_unaligned(probe.b);
  probe.lanes = target::Batch<T>::size;
  target::integer::shift_in(a, b).store_unaligned(probe.shifted);
  target::integer::max(a, b).store_unaligned(probe.larger);
  probe.largest = target::integer::largest(a);
  probe.any_above = target::integer::any_above(a, b);
}

template void run_probe<Isa::STRIPEHMM_ISA>(IntegerProbe<std::int8_t>&);
template void run_probe<Isa::STRIPEHMM_ISA>(IntegerProbe<std::uint8_t>&);
template void run_probe<Isa::STRIPEHMM_ISA>(IntegerProbe<std::int16_t>&);

}  // namespace stripehmm::test
