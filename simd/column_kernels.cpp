// The column kernels of one instruction set.
#include "simd/column_kernels.hpp"

#include "simd/lookup.hpp"
#include "simd/semiring.hpp"

namespace stripehmm::simd::STRIPEHMM_ISA {
namespace {

static_assert(V <= max_lanes);

using X = Extended<Floats>;

struct Row {
  X match, deletion;
};

/// All sequences' columns pass through the cache at every node, in runs too short for the CPU to
/// learn.
constexpr std::size_t rows_ahead = 4096 / sizeof(Row);

STRIPEHMM_INLINE void prefetch(const Row* row) {
  for (std::size_t byte = 0; byte < sizeof(Row); byte += 64) {
    __builtin_prefetch(reinterpret_cast<const char*>(row) + byte);
  }
}

STRIPEHMM_INLINE X all(Wide x) { return {Floats(x.m), Floats(x.e)}; }

STRIPEHMM_INLINE X by_lane(const Wide* x) {
  RawFloats m{}, e{};
  for (std::size_t z = 0; z < V; ++z) {
    m[z] = x[z].m;
    e[z] = x[z].e;
  }
  return {wrap(m), wrap(e)};
}

STRIPEHMM_INLINE void store(X x, Wide* to) {
  for (std::size_t z = 0; z < V; ++z) to[z] = {raw(x.m)[z], raw(x.e)[z]};
}

STRIPEHMM_INLINE X where(RawInts condition, X a, X b) {
  return a.map([&](Floats x, Floats y) { return wrap(condition ? raw(x) : raw(y)); }, b);
}

/// Aligns each term once, where `+` would align the running sum again and again.
template <class... Terms>
STRIPEHMM_INLINE X sum(X first, Terms... rest) {
  Floats top = first.e;
  ((top = larger(top, rest.e)), ...);
  return X{(scaled_down(first.m, first.e - top) + ... + scaled_down(rest.m, rest.e - top)), top}
      .settled();
}

/// 2^n for whole n from -1022 to 1023, and 0 for -1023.
STRIPEHMM_INLINE Batch<double> double_power(Batch<double> n) {
  using Bits = std::uint64_t __attribute__((vector_size(V * 4)));
  const Batch<double> biased = n + Batch<double>(0x1p52 + 1023);
  return wrap((RawDoubles)((Bits)raw(biased) << 52));
}

/// One node's weights and odds, for every lane.
struct Weights {
  STRIPEHMM_INLINE Weights(const Lanes& lanes, const ColumnWeights& w, X tilt)
      : mm(all(w.mm) * tilt),
        mi(all(w.mi) * tilt),
        im(all(w.im) * tilt),
        ii(all(w.ii) * tilt),
        dm(all(w.dm) * tilt),
        entry(all(w.next_entry) * tilt),
        md(all(w.md)),
        dd(all(w.dd)),
        exit(all(w.match_exit)),
        nn(by_lane(lanes.nn)),
        cc(by_lane(lanes.cc)) {
    __builtin_memcpy(&lengths, lanes.lengths, sizeof lengths);
  }

  X mm, mi, im, ii, dm, entry, md, dd, exit, nn, cc;
  RawInts lengths;
};

struct Odds {
  STRIPEHMM_INLINE Odds(const ColumnOdds& table, const std::int32_t* codes) {
    Floats parts[4];
    for (std::size_t n = 0; n < 4; n += lookup_block) {
      look_up(table.values + n * lane_table_codes, codes, parts + n);
    }
    match = {parts[0], parts[1]};
    insert = {parts[2], parts[3]};
  }

  X match, insert;
};

void backward(const Lanes& lanes, const ColumnWeights& weights, const ColumnOdds& table,
              const void* next_column, void* column, Wide* entering) {
  const Weights w(lanes, weights, by_lane(lanes.tilt));
  const bool deletion_exits = weights.deletion_exits, scored_inserts = weights.scored_inserts;
  const std::int32_t* const codes = lanes.codes;
  const auto* const next = static_cast<const Row*>(next_column);
  auto* const out = static_cast<Row*>(column);

  // These two have emitted x_(i+1).
  X to_match = X::zero(), to_insert = X::zero();
  X end = X::zero(), entries = X::zero();
  for (std::size_t i = lanes.rows + 1; i-- > 0;) {
    if (i >= rows_ahead) prefetch(out + i - rows_ahead);
    end = where(w.lengths == static_cast<std::int32_t>(i), X::from(1), (end * w.cc).settled());
    const Row after = next ? next[i] : Row{X::zero(), X::zero()};
    out[i].match = sum(w.mm * to_match, w.mi * to_insert, w.md * after.deletion, w.exit * end);
    out[i].deletion = deletion_exits ? sum(w.dm * to_match, w.dd * after.deletion, end)
                                     : sum(w.dm * to_match, w.dd * after.deletion);
    if (entering) entries = sum(entries * w.nn, to_match);

    const Odds odds(table, codes + i * V);
    to_insert = sum(w.im * to_match, w.ii * to_insert);
    if (scored_inserts) to_insert = to_insert * odds.insert;
    to_match = after.match * odds.match;
  }
  if (entering) store(entries * w.entry, entering);
}

void start(const Lanes& lanes, void* column) {
  const X nn = by_lane(lanes.nn);
  X begin = X::from(1);
  for (std::size_t i = 0; i <= lanes.rows; ++i, begin = (begin * nn).settled()) {
    static_cast<Row*>(column)[i] = {X::zero(), begin};
  }
}

/// Adds each lane's products up by code, in double.
STRIPEHMM_INLINE void sum_by_code(const Lanes& lanes, const Row* products, Floats top,
                                  ColumnSums& sums) {
  // A lane in which all are zero must not make ones of them.
  top = larger(top, Floats(least_possible_log));
  top.store_unaligned(sums.exponent);
  __builtin_memset(sums.matched, 0, V * sizeof sums.matched[0]);
  constexpr std::size_t batch = 16;  // Rows, so that no value is read straight after its store.
  for (std::size_t first = 1; first <= lanes.rows; first += batch) {
    const std::size_t count = first + batch <= lanes.rows ? batch : lanes.rows + 1 - first;
    alignas(64) double values[batch][V];
    for (std::size_t n = 0; n < count; ++n) {
      const Doubles e = widen(smaller(larger(products[first + n].match.e - top, Floats(-1023)),
                                      Floats(log2_largest_coefficient)));
      (widen(products[first + n].match.m) * Doubles(double_power(e.low), double_power(e.high)))
          .store_unaligned(values[n]);
    }
    const std::int32_t* codes = lanes.codes + first * V;
    for (std::size_t n = 0; n < count; ++n, codes += V) {
#pragma GCC unroll 16
      for (std::size_t z = 0; z < V; ++z) sums.matched[z][codes[z]] += values[n][z];
    }
  }
}

void forward(const Lanes& lanes, const ColumnWeights& weights, const ColumnOdds& table,
             const ColumnOdds& next_table, void* column, void* backward_column, ColumnSums& sums) {
  const Weights w(lanes, weights, by_lane(lanes.tilt));
  const bool deletion_exits = weights.deletion_exits, scored_inserts = weights.scored_inserts;
  const std::int32_t* const codes = lanes.codes;
  auto* const row = static_cast<Row*>(column);
  auto* const after = static_cast<Row*>(backward_column);

  X begin = X::from(1), match = X::zero(), insert = X::zero(), onward = X::zero();
  X left = X::zero(), deleted = X::zero();
  Floats top = Floats::load_unaligned(sums.exponent);
  for (std::size_t i = 0, rows = lanes.rows; i <= rows; ++i) {
    prefetch(row + i + rows_ahead);
    prefetch(after + i + rows_ahead);
    const Odds odds(table, codes + i * V);
    insert = sum(w.mi * match, w.ii * insert);
    if (scored_inserts) insert = insert * odds.insert;
    match = row[i].match * odds.match;
    const X deletion = row[i].deletion;
    const X leaving = deletion_exits ? sum(left * w.cc, match * w.exit, deletion)
                                     : sum(left * w.cc, match * w.exit);
    left = where(w.lengths >= static_cast<std::int32_t>(i), leaving, left);

    const Row now{onward, sum(w.md * match, w.dd * deletion)};
    row[i] = now;
    const X product = after[i].match = now.match * after[i].match;
    top = larger(top, product.e + Odds(next_table, codes + i * V).match.e);
    deleted = sum(deleted, now.deletion * after[i].deletion);
    onward = sum(w.mm * match, w.im * insert, w.dm * deletion, w.entry * begin);
    begin = (begin * w.nn).settled();
  }
  store(left, sums.left);
  store(deleted, sums.deleted);
  sum_by_code(lanes, after, larger(top, larger(left.e, deleted.e)), sums);
}

constexpr ColumnKernels kernels = {backward, start, forward};

}  // namespace
}  // namespace stripehmm::simd::STRIPEHMM_ISA

namespace stripehmm::simd {

template <Isa>
const ColumnKernels& column_kernels() {
  return STRIPEHMM_ISA::kernels;
}
template const ColumnKernels& column_kernels<STRIPEHMM_ISA::this_isa>();

}  // namespace stripehmm::simd
