// The column kernels of one instruction set.
#include "simd/column_kernels.hpp"

#include "simd/lookup.hpp"
#include "simd/semiring.hpp"

namespace stripehmm::simd::STRIPEHMM_ISA {
namespace {

static_assert(V <= max_lanes);

using Plain = Scaled<Doubles>;
using Ranged = Extended<Floats>;

template <class X>
struct Row {
  X match, deletion;
};
static_assert(sizeof(Row<Plain>) == 16 * V && sizeof(Row<Ranged>) == 16 * V);

/// All sequences' columns pass through the cache at every node, in runs too short for the CPU to
/// learn.
constexpr std::size_t rows_ahead = 4096 / (16 * V);

STRIPEHMM_INLINE void prefetch(const void* row) {
  for (std::size_t byte = 0; byte < 16 * V; byte += 64) {
    __builtin_prefetch(static_cast<const char*>(row) + byte);
  }
}

/// 2^n, for whole n up to 1023. It is 0 under the range of a double.
STRIPEHMM_INLINE Doubles double_power(Floats n) {
  using Bits = std::uint64_t __attribute__((vector_size(V * 4)));
  const Doubles biased = widen(larger(n, Floats(-1023))) + Doubles(0x1p52 + 1023);
  return {wrap((RawDoubles)((Bits)raw(biased.low) << 52)),
          wrap((RawDoubles)((Bits)raw(biased.high) << 52))};
}

template <class X>
STRIPEHMM_INLINE X from_ranged(Ranged x) {
  if constexpr (X::scaled) {
    return {widen(x.m) * double_power(x.e)};
  } else {
    return x;
  }
}

template <class X>
STRIPEHMM_INLINE X all(Wide x) {
  return from_ranged<X>({Floats(x.m), Floats(x.e)});
}

template <class X>
STRIPEHMM_INLINE X by_lane(const Wide* x) {
  RawFloats m{}, e{};
  for (std::size_t z = 0; z < V; ++z) {
    m[z] = x[z].m;
    e[z] = x[z].e;
  }
  return from_ranged<X>({wrap(m), wrap(e)});
}

/// B in row 0, and Backward's E in row L.
template <class X>
STRIPEHMM_INLINE X first_value() {
  return all<X>({1, X::scaled ? static_cast<float>(plain_start) : 0});
}

STRIPEHMM_INLINE void store(Ranged x, Wide* to) {
  for (std::size_t z = 0; z < V; ++z) to[z] = {raw(x.m)[z], raw(x.e)[z]};
}
/// A sum over whole paths, which has both directions' first values in it.
STRIPEHMM_INLINE void store(Plain x, Wide* to) {
  double values[V];
  x.value.store_unaligned(values);
  for (std::size_t z = 0; z < V; ++z) {
    const double value = values[z];
    to[z] = {static_cast<float>(value < __builtin_inf() ? mantissa(value) : value),
             static_cast<float>(value == 0 ? log_zero : exponent(value) - 2 * plain_start)};
  }
}

STRIPEHMM_INLINE Floats where(RawInts condition, Floats a, Floats b) {
  return wrap(condition ? raw(a) : raw(b));
}
STRIPEHMM_INLINE Ranged where(RawInts condition, Ranged a, Ranged b) {
  return {where(condition, a.m, b.m), where(condition, a.e, b.e)};
}

/// Aligns each term once, where `+` would align the running sum again and again.
template <class... Terms>
STRIPEHMM_INLINE Ranged sum(Ranged first, Terms... rest) {
  Floats top = first.e;
  ((top = larger(top, rest.e)), ...);
  return Ranged{(scaled_down(first.m, first.e - top) + ... + scaled_down(rest.m, rest.e - top)),
                top}
      .settled();
}
template <class... Terms>
STRIPEHMM_INLINE Plain sum(Plain first, Terms... rest) {
  return (first + ... + rest);
}

/// One step along a flank, which is free in plain doubles.
STRIPEHMM_INLINE Plain looped(Plain x, Plain) { return x; }
STRIPEHMM_INLINE Ranged looped(Ranged x, Ranged loop) { return x * loop; }

/// One node's weights, for every lane.
template <class X>
struct Weights {
  STRIPEHMM_INLINE Weights(const Lanes& lanes, const ColumnWeights& w)
      : tilt(by_lane<X>(lanes.tilt)),
        mm(all<X>(w.mm) * tilt),
        mi(all<X>(w.mi) * tilt),
        im(all<X>(w.im) * tilt),
        ii(all<X>(w.ii) * tilt),
        dm(all<X>(w.dm) * tilt),
        entry(all<X>(w.next_entry) * tilt),
        md(all<X>(w.md)),
        dd(all<X>(w.dd)),
        exit(all<X>(w.match_exit)),
        nn(by_lane<X>(lanes.nn)),
        cc(by_lane<X>(lanes.cc)),
        deletion_exits(w.deletion_exits),
        scored_inserts(!X::scaled && w.scored_inserts) {
    __builtin_memcpy(&lengths, lanes.lengths, sizeof lengths);
  }

  X tilt, mm, mi, im, ii, dm, entry, md, dd, exit, nn, cc;
  RawInts lengths;
  bool deletion_exits, scored_inserts;
};

template <class X>
struct Odds {
  STRIPEHMM_INLINE Odds(const ColumnOdds& table, const std::int32_t* codes) {
    Floats parts[4];
    for (std::size_t n = 0; n < 4; n += lookup_block) {
      look_up(table.values + n * lane_table_codes, codes, parts + n);
    }
    if constexpr (X::scaled) {
      match = insert = {widen(parts[2])};
    } else {
      match = {parts[0], parts[1]};
      insert = {parts[2], parts[3]};
    }
  }

  X match, insert;
};

template <class X>
void backward(const Lanes& lanes, const ColumnWeights& weights, const ColumnOdds& table,
              const void* next_column, void* column, Wide* entering) {
  const Weights<X> w(lanes, weights);
  const std::int32_t* const codes = lanes.codes;
  const auto* const next = static_cast<const Row<X>*>(next_column);
  auto* const out = static_cast<Row<X>*>(column);

  const X first = first_value<X>();
  X to_match = X::zero(), to_insert = X::zero();  // These two have emitted x_(i+1).
  X end = X::zero(), entries = X::zero();
  for (std::size_t i = lanes.rows + 1; i-- > 0;) {
    if (i >= rows_ahead) prefetch(out + i - rows_ahead);
    const RawInts last = w.lengths == static_cast<std::int32_t>(i);
    if constexpr (X::scaled) {
      end = madd(X{widen(where(last, Floats(1), Floats(0)))}, first, end);
    } else {
      end = where(last, first, (end * w.cc).settled());
    }
    const Row<X> after = next ? next[i] : Row<X>{X::zero(), X::zero()};
    out[i].match = sum(w.mm * to_match, w.mi * to_insert, w.md * after.deletion, w.exit * end);
    out[i].deletion = w.deletion_exits ? sum(w.dm * to_match, w.dd * after.deletion, end)
                                       : sum(w.dm * to_match, w.dd * after.deletion);
    if (entering) entries = sum(looped(entries, w.nn), to_match);

    const Odds<X> odds(table, codes + i * V);
    to_insert = sum(w.ii * to_insert, w.im * to_match);
    if (w.scored_inserts) to_insert = to_insert * odds.insert;
    to_match = after.match * odds.match;
  }
  if (entering) store(entries * w.entry * first, entering);
}

template <class X>
void start(const Lanes& lanes, void* column) {
  const X nn = by_lane<X>(lanes.nn);
  X begin = first_value<X>();
  for (std::size_t i = 0; i <= lanes.rows; ++i, begin = looped(begin, nn).settled()) {
    static_cast<Row<X>*>(column)[i] = {X::zero(), begin};
  }
}

/// Adds each lane's products up by code. They are doubles, in the place of the rows' `match`.
STRIPEHMM_INLINE void sum_by_code(const Lanes& lanes, const void* products, ColumnSums& sums) {
  __builtin_memset(sums.matched, 0, V * sizeof sums.matched[0]);
  const auto* values = static_cast<const double*>(products);
  const std::int32_t* codes = lanes.codes;
  for (std::size_t rows = lanes.rows; rows > 0; --rows) {
    values += 2 * V;
    codes += V;
#pragma GCC unroll 16
    for (std::size_t z = 0; z < V; ++z) sums.matched[z][codes[z]] += values[z];
  }
}

template <class X>
void forward(const Lanes& lanes, const ColumnWeights& weights, const ColumnOdds& table,
             const ColumnOdds& next_table, void* column, void* backward_column, ColumnSums& sums) {
  const Weights<X> w(lanes, weights);
  const std::int32_t* const codes = lanes.codes;
  const std::size_t rows = lanes.rows;
  auto* const row = static_cast<Row<X>*>(column);
  auto* const after = static_cast<Row<X>*>(backward_column);

  X entering = w.entry * first_value<X>();
  X match = X::zero(), insert = X::zero(), onward = X::zero();
  X left = X::zero(), deleted = X::zero();
  Floats top = X::scaled ? Floats(-2 * plain_start) : Floats::load_unaligned(sums.exponent);
  for (std::size_t i = 0; i <= rows; ++i) {
    prefetch(row + i + rows_ahead);
    prefetch(after + i + rows_ahead);
    const Odds<X> odds(table, codes + i * V);
    insert = sum(w.ii * insert, w.mi * match);
    if (w.scored_inserts) insert = insert * odds.insert;
    match = row[i].match * odds.match;
    const X deletion = row[i].deletion;
    const X leaving = w.deletion_exits ? sum(looped(left, w.cc), match * w.exit, deletion)
                                       : sum(looped(left, w.cc), match * w.exit);

    const Row<X> now{onward, sum(w.md * match, w.dd * deletion)};
    row[i] = now;
    const X product = after[i].match = now.match * after[i].match;
    deleted = sum(deleted, now.deletion * after[i].deletion);
    onward = sum(entering, w.mm * match, w.im * insert, w.dm * deletion);
    entering = looped(entering, w.nn).settled();
    if constexpr (X::scaled) {
      left = leaving;
    } else {
      left = where(w.lengths >= static_cast<std::int32_t>(i), leaving, left);
      top = larger(top, product.e + Odds<X>(next_table, codes + i * V).match.e);
    }
  }
  store(left * first_value<X>(), sums.left);
  store(deleted, sums.deleted);

  if constexpr (!X::scaled) {
    // A lane in which all are zero must not make ones of them.
    top = larger(larger(top, Floats(least_possible_log)), larger(left.e, deleted.e));
    for (std::size_t i = 1; i <= rows; ++i) {
      const X product = after[i].match;
      from_ranged<Plain>({product.m, smaller(product.e - top, Floats(log2_largest_coefficient))})
          .value.store_unaligned(reinterpret_cast<double*>(after + i));
    }
  }
  top.store_unaligned(sums.exponent);
  sum_by_code(lanes, after, sums);
}

template <class X>
constexpr ColumnKernels kernels_in = {backward<X>, start<X>, forward<X>};
constexpr ColumnArithmetics kernels = {kernels_in<Plain>, kernels_in<Ranged>};

}  // namespace
}  // namespace stripehmm::simd::STRIPEHMM_ISA

namespace stripehmm::simd {

template <Isa>
const ColumnArithmetics& column_kernels() {
  return STRIPEHMM_ISA::kernels;
}
template const ColumnArithmetics& column_kernels<STRIPEHMM_ISA::this_isa>();

}  // namespace stripehmm::simd
