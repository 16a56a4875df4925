// The SSV, MSV and Viterbi filters of Eddy (2011), PLoS Comput Biol 7:e1002195, on the striped
// layout of Farrar (2007). Each gives exactly the integers of its scalar reference.
#include "simd/filter_kernels.hpp"

#include "simd/integer_primitives.hpp"

namespace stripehmm::simd::STRIPEHMM_ISA {
namespace {

using integer::any_above;
using integer::largest;
using integer::max;
using integer::reinterpret;
using integer::sadd;
using integer::shift_in;

using Bytes = Batch<std::uint8_t>;
using SignedBytes = Batch<std::int8_t>;
using Words = Batch<std::int16_t>;

// Bytes as the compiler's builtins have them. GCC keeps a second copy of each vector that a loop
// carries in the intrinsics' type, and then spills.
using Register [[gnu::vector_size(Bytes::size)]] = char;
STRIPEHMM_INLINE Register to_register(SignedBytes value) { return (Register)value.data; }
STRIPEHMM_INLINE SignedBytes from_register(Register value) {
  return (SignedBytes::register_type)value;
}

constexpr bool has_32_registers = this_isa == Isa::avx512 || this_isa == Isa::neon;

/// A row must fit in the registers, and its scores for 20 residues in 32 kB of cache.
constexpr std::size_t max_ssv_vectors = has_32_registers ? 24 : 13;

// SSV: W_k = max(0, W'_(k-1) + w_k(x_i)), and each lane's largest W.
//
// A cell holds W - 128, so the floor is free. The maximum is unsigned, since SSE2 has no other: it
// is right for W < 128, and no W gets past that without being seen within one step of it.
template <std::size_t Q>
std::size_t ssv_in_registers(const SsvStrip& strip) {
  constexpr std::size_t V = Bytes::size;
  const std::int8_t* const scores = strip.scores;
  const std::int8_t* in = strip.carry_in - (V - 1);
  std::int8_t* out = strip.carry_out - (V - 1);
  const std::size_t carry_step = strip.carry_step;
  const SignedBytes zero(ssv_zero);
  std::size_t found = 0;

  for (std::size_t n = 0; n < strip.target_count; ++n) {
    const SsvTarget target = strip.targets[n];
    Register row[Q];
#pragma GCC unroll 32
    for (std::size_t q = 0; q < Q; ++q) row[q] = to_register(zero);
    Bytes best = reinterpret<std::uint8_t>(zero);

    for (std::size_t i = 0; i < target.length; ++i) {
      const std::int8_t* const w = scores + target.residues[i] * (Q * V);
      // Each store lands one byte lower than the last, so only its last lane survives.
      from_register(row[Q - 1]).store_unaligned(out);
      const SignedBytes first =
          shift_in(from_register(row[Q - 1]), SignedBytes::load_unaligned(in));
      in -= carry_step;
      out -= carry_step;
#pragma GCC unroll 32
      for (std::size_t q = Q - 1; q > 0; --q) {
        row[q] = to_register(sadd(from_register(row[q - 1]), SignedBytes::load_aligned(w + q * V)));
      }
      row[0] = to_register(sadd(first, SignedBytes::load_aligned(w)));
      Bytes row_best = reinterpret<std::uint8_t>(from_register(row[Q - 1]));
#pragma GCC unroll 32
      for (std::size_t q = Q - 1; q > 0; --q) {
        row_best = max(row_best, reinterpret<std::uint8_t>(from_register(row[q - 1])));
      }
      best = max(best, row_best);
    }

    const SignedBytes move_cost(static_cast<std::int8_t>(target.move_cost));
    const SignedBytes limits = xsimd::min(sadd(SignedBytes::load_aligned(strip.limits), move_cost),
                                          SignedBytes(strip.ceiling));
    const SignedBytes signed_best = reinterpret<std::int8_t>(best);
    reinterpret<std::uint8_t>(signed_best - zero).store_unaligned(strip.best + found * V);
    strip.found[found] = static_cast<std::uint32_t>(n);
    found += any_above(signed_best, limits);
  }
  return found;
}

template <std::size_t Q = max_ssv_vectors>
std::size_t ssv(const SsvStrip& strip) {
  if constexpr (Q > 1) {
    if (strip.vectors < Q) return ssv<Q - 1>(strip);
  }
  return ssv_in_registers<Q>(strip);
}

// MSV: V_k = max(V'_(k-1), B) + offset - cost_k(x_i), in bytes that saturate at 0 and 255.
//
// B moves only when some cell beats both N and every earlier cell, so only then are lanes reduced.
int msv(const MsvProblem& problem) {
  constexpr std::size_t V = Bytes::size;
  const std::size_t Q = problem.vectors;
  const auto splat = [](int value) { return Bytes(static_cast<std::uint8_t>(value)); };
  const Bytes zero = splat(0), offset = splat(problem.offset);
  const int overflow = 255 - problem.offset;
  std::uint8_t* const row = problem.row;
  for (std::size_t q = 0; q < Q; ++q) zero.store_aligned(row + q * V);

  Bytes begin = splat(msv_base - problem.entry_cost);
  Bytes record =
      splat(overflow <= msv_base + msv_exit_cost ? overflow - 1 : msv_base + msv_exit_cost);
  Bytes best = zero, last = zero;
  for (std::size_t i = 0; i < problem.length; ++i) {
    const std::uint8_t* const costs = problem.costs + problem.residues[i] * Q * V;
    Bytes diagonal = shift_in(last, zero);
    for (std::size_t q = 0; q < Q; ++q) {
      last = integer::ssub(sadd(max(diagonal, begin), offset), Bytes::load_aligned(costs + q * V));
      best = max(best, last);
      diagonal = Bytes::load_aligned(row + q * V);
      last.store_aligned(row + q * V);
    }
    if (any_above(best, record)) {
      const int e = largest(best);
      if (e >= overflow) return e;
      record = splat(e);
      begin = splat(e - msv_exit_cost - problem.entry_cost);
    }
  }
  return largest(best);
}

// Viterbi, in words that saturate. Two rows are kept, both one step ahead, and I is held less mi:
//   M_k = max(X'_(k-1), B + entry_k) + w_k(x_i)      X_k = max(M_k + mm, I_k + mi + im, D_k + dm)
//   next I_k = max(M_k, I_k + ii)                    D_(k+1) = max(M_k + md, D_k + dd)
//
// The main loop follows deletions within each lane. `carry` is what runs on into each lane from
// those before it, and joins X as the next row reads it. It is passed on through whole lanes for as
// long as it could beat a fresh entry from B.
class Viterbi {
 public:
  explicit Viterbi(const ViterbiProblem& problem) : problem_(problem) {}

  void run() const {
    State states[2] = {start(0), start(1)};
    const std::size_t together = has_32_registers ? advance<2>(states, 0) : 0;
    advance<1>(states, together);
    advance<1>(states + 1, together);
    for (std::size_t n = 0; n < 2; ++n) problem_.targets[n].largest_end = largest(states[n].best);
  }

 private:
  static constexpr std::size_t V = Words::size;

  struct State {
    Words begin, best, carry;
    Words record;  ///< B moves when a cell beats this.
    std::int16_t* rows;
    const std::uint8_t* residues;
    std::size_t length;  ///< 0 once the score has overflowed, which no later row can change.
    int move;
  };

  static Words splat(int value) { return Words(static_cast<std::int16_t>(value)); }
  static Words load(const std::int16_t* from) { return Words::load_aligned(from); }

  State start(std::size_t n) const {
    const ViterbiTarget& target = problem_.targets[n];
    const Words zero = splat(viterbi_zero);
    std::int16_t* const rows = problem_.rows + n * 2 * problem_.vectors * V;
    for (std::size_t q = 0; q < 2 * problem_.vectors; ++q) zero.store_aligned(rows + q * V);
    return {splat(viterbi_base + target.move),
            zero,
            zero,
            splat(viterbi_base + viterbi_exit_cost),
            rows,
            target.residues,
            target.length,
            target.move};
  }

  /// Runs N targets from row i until one has ended, and returns that row.
  template <std::size_t N>
  STRIPEHMM_INLINE std::size_t advance(State* states, std::size_t i) const {
    const std::size_t Q = problem_.vectors;
    const std::int16_t* const transitions = problem_.transitions;
    const auto weight = [transitions](std::size_t q, ViterbiWeight which) {
      return load(transitions + (q * vit_weights + which) * V);
    };
    const Words zero = splat(viterbi_zero);
    for (; i < states[0].length && i < states[N - 1].length; ++i) {
      const std::int16_t* scores[N];
      Words diagonal[N], d[N];
#pragma GCC unroll 2
      for (std::size_t n = 0; n < N; ++n) {
        const State& s = states[n];
        scores[n] = problem_.scores + s.residues[i] * Q * V;
        const Words last = load(s.rows + 2 * (Q - 1) * V);
        diagonal[n] = shift_in(max(last, sadd(s.carry, weight(Q - 1, vit_carry))), zero);
        d[n] = zero;
      }
      for (std::size_t q = 0; q < Q; ++q) {
        const Words entry = weight(q, vit_entry), mm = weight(q, vit_mm), mim = weight(q, vit_mim);
        const Words ii = weight(q, vit_ii), md = weight(q, vit_md), dm = weight(q, vit_dm);
        const Words dd = weight(q, vit_dd), from_carry = weight(q, vit_carry);
#pragma GCC unroll 2
        for (std::size_t n = 0; n < N; ++n) {
          State& s = states[n];
          std::int16_t* const cell = s.rows + 2 * q * V;  // X, then I.
          const Words m = sadd(max(diagonal[n], sadd(s.begin, entry)), load(scores[n] + q * V));
          const Words insert = load(cell + V);
          s.best = max(s.best, m);
          diagonal[n] = max(load(cell), sadd(s.carry, from_carry));
          max(max(sadd(m, mm), sadd(insert, mim)), sadd(d[n], dm)).store_aligned(cell);
          max(m, sadd(insert, ii)).store_aligned(cell + V);
          d[n] = max(sadd(m, md), sadd(d[n], dd));
        }
      }
#pragma GCC unroll 2
      for (std::size_t n = 0; n < N; ++n) end_row(states[n], d[n]);
    }
    return i;
  }

  STRIPEHMM_INLINE void end_row(State& s, Words d) const {
    const Words zero = splat(viterbi_zero);
    if (any_above(s.best, s.record)) {
      const int e = largest(s.best);
      if (e == viterbi_overflow) s.length = 0;
      s.record = splat(e);
      s.begin = splat(e - viterbi_exit_cost + s.move);
    }
    s.carry = shift_in(d, zero);
    Words far = s.carry;
    for (std::size_t lane = 2; lane < V; ++lane) {
      far = shift_in(sadd(far, load(problem_.lane_dd)), zero);
      if (!any_above(sadd(far, load(problem_.deletion_gain)), s.begin)) break;
      s.carry = max(s.carry, far);
    }
  }

  const ViterbiProblem problem_;
};

void viterbi(const ViterbiProblem& problem) { Viterbi(problem).run(); }

constexpr FilterKernels table{Bytes::size, max_ssv_vectors, ssv<>, msv, viterbi};

}  // namespace
}  // namespace stripehmm::simd::STRIPEHMM_ISA

namespace stripehmm::simd {

template <Isa>
const FilterKernels& filter_kernels() {
  return STRIPEHMM_ISA::table;
}
template const FilterKernels& filter_kernels<STRIPEHMM_ISA::this_isa>();

}  // namespace stripehmm::simd
