// The scoring kernels of one instruction set: the recurrence in each arithmetic and layout.
#include "simd/score_kernels.hpp"

#include "simd/lanes.hpp"
#include "simd/striped.hpp"

namespace stripehmm::simd::STRIPEHMM_ISA {
namespace {

STRIPEHMM_INLINE Code code_at(const Target& target, std::size_t i) {
  return target.first[target.stride * static_cast<std::ptrdiff_t>(i - 1)];
}

template <class S, bool scored_inserts = false>
double striped(const Tables& shared, const Target& target, void* memory) {
  if constexpr (!S::scaled && !scored_inserts) {
    if (shared.insert) return striped<S, true>(shared, target, memory);
  }
  const Tables tables = shared;  // A copy that stores to the row cannot alias.
  StripedRows<S, scored_inserts> rows(tables, target.flanks, memory);
  for (std::size_t i = 1; i <= target.length; ++i) {
    if (!rows.keep_in_range(i - 1)) return out_of_range;
    rows.step(code_at(target, i), [](std::size_t, const Cell<S>&) {});
  }
  return rows.log2_odds(target);
}

template <class S>
STRIPEHMM_INLINE void store_log2(S x, double* out) {
  if constexpr (is_extended<S>) {
    const S settled = x.settled();
    (settled.e + log2_one_plus(settled.m - Doubles(1))).store_unaligned(out);
  } else {
    x.value.store_unaligned(out);
  }
}

template <class S, bool scored_inserts = false>
double keep_rows(const Tables& tables, const Target& target, void* memory, const RowSink& sink) {
  if constexpr (!scored_inserts) {
    if (tables.insert) return keep_rows<S, true>(tables, target, memory, sink);
  }
  StripedRows<S, scored_inserts> rows(tables, target.flanks, memory);
  double log2_odds = 0;
  // D runs a row behind, so one more pass, on any code, completes the last row.
  for (std::size_t pass = 1; pass <= target.length + 1; ++pass) {
    if (pass > target.length) log2_odds = rows.log2_odds(target);
    const auto& x = rows.specials;
    const SpecialStates before{x.n.log2(), x.b.log2(), x.e.log2(), x.j.log2(), x.c.log2()};
    rows.step(pass > target.length ? 0 : code_at(target, pass),
              [&](std::size_t q, const Cell<S>& cell) {
                double* const out = sink.cells + q * cell_parts * V;
                store_log2(cell.to_match, out + to_match * V);
                store_log2(cell.match, out + match * V);
                store_log2(cell.to_insert, out + to_insert * V);
                store_log2(cell.insert, out + insert * V);
                store_log2(cell.last_deletion, out + last_deletion * V);
              });
    sink.take(sink.context, pass, before);
  }
  return log2_odds;
}

// Only AVX-512 has the registers for two vectors of sequences.
using Widest = std::conditional_t<this_isa == Isa::avx512, Two<Floats>, Floats>;

template <class Striped, class Lanes = Striped>
constexpr ArithmeticKernels both_layouts(decltype(ArithmeticKernels::rows) rows = nullptr) {
  return {striped<Striped>, LaneRows<Lanes>::score, LaneRows<Lanes>::width, rows};
}

constexpr ScoreKernels kernels = {
    V,
    lookup_block,
    {
        both_layouts<Scaled<Floats>, Scaled<Widest>>(),
        both_layouts<Scaled<Doubles>>(),
        both_layouts<Extended<Floats>>(),
        {striped<Extended<Doubles>>, nullptr, 0, keep_rows<Extended<Doubles>>},
        {striped<Log<Doubles>>, nullptr, 0, keep_rows<Log<Doubles>>},
        both_layouts<Best<Doubles>>(keep_rows<Best<Doubles>>),
        both_layouts<SplitLog<Floats>, SplitLog<Two<Floats>>>(),
    },
};

}  // namespace
}  // namespace stripehmm::simd::STRIPEHMM_ISA

namespace stripehmm::simd {

template <Isa>
const ScoreKernels& score_kernels() {
  return STRIPEHMM_ISA::kernels;
}
template const ScoreKernels& score_kernels<STRIPEHMM_ISA::this_isa>();

}  // namespace stripehmm::simd
