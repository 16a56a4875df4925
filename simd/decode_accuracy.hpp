// Optimal accuracy (Holmes and Durbin 1998, J Comput Biol 5:493), striped like Forward.
//
// With a prime for row i - 1, p for the posteriors, and only the open routes among the options:
//
//   M_(k+1)  = max(M'_k, I'_k, D'_k, B') + p(M_(k+1), i)
//   I_k      = max(M'_k, I'_k) + p(I_k, i)
//   D'_(k+1) = max(M'_k, D'_k)
//
// The earlier option wins a tie. No row of this is kept: each choice goes into the lowest bits of a
// posterior, which the traceback needs anyway.
#pragma once

#include "simd/decode_kernels.hpp"
#include "simd/recurrence.hpp"

namespace stripehmm::simd::STRIPEHMM_ISA {

/// The posteriors of M and I at one vector of nodes.
using Posterior = Stored<Floats>;

template <bool all_open>
class AccuracyRows {
 public:
  /// Takes up the state after row `done`.
  STRIPEHMM_INLINE AccuracyRows(const Accuracy& accuracy, const Pass& forward, std::size_t done)
      : Q_(forward.tables.steps),
        gates_(reinterpret_cast<const Floats*>(accuracy.gates)),
        state_(reinterpret_cast<State*>(accuracy.state)),
        row_(reinterpret_cast<Stored<Floats>*>(accuracy.state + 4 * V)),
        usage_(reinterpret_cast<Floats*>(row_ + Q_)),
        choices_(accuracy.choices),
        nn_(gate(forward.target.flanks.nn)),
        nb_(gate(forward.target.flanks.nb)),
        ec_(gate(forward.target.flanks.ec)),
        ej_(gate(forward.target.flanks.ej)),
        jj_(gate(forward.target.flanks.jj)),
        jb_(gate(forward.target.flanks.jb)),
        cc_(gate(forward.target.flanks.cc)) {
    if (done == 0) {
      *state_ = {Floats(closed), 0, nb_, closed, closed, closed};
      for (std::size_t q = 0; q < Q_; ++q) {
        row_[q] = {Floats(closed), Floats(closed)};
        usage_[q] = Floats(0);
      }
      choices_[0] = {false, false, true};
    }
    x_ = *state_;
  }

  STRIPEHMM_INLINE void save() const { *state_ = x_; }

  /// Row i. `posterior(q)` gives its posteriors, which go to `out` with the choices.
  template <class Source>
  STRIPEHMM_INLINE void step(std::size_t i, ResiduePosterior flanks, Source posterior, float* out) {
    const std::size_t Q = Q_;
    Stored<Floats>* const row = row_;
    Floats* const usage = usage_;
    const Floats* const gates = gates_;
    const auto pass = [&](Gate route, std::size_t q, Floats accuracy) {
      return all_open ? accuracy : accuracy + gates[route * Q + q];
    };

    const Floats b(x_.b), last_e(x_.e), none(closed);
    Floats d = x_.first_deletions, e = none, tail = none;
    Floats to_match = none, open_exits = none;  // Of the next place. Place q = 0 waits for the end.
    const Floats first_posterior = posterior(0).m;
    for (std::size_t q = 0; q < Q; ++q, out += 2 * V) {
      const Posterior p = posterior(q);
      const Stored<Floats> last = row[q];
      const Floats m = to_match + p.m;
      e = larger(e, m + open_exits);
      tail = larger(pass(open_md, q, m), pass(open_dd, q, tail));
      usage[q] += p.m;

      Floats match_bits = cleared(p.m), insert_bits = cleared(p.i);
      to_match = pass(open_mm, q, last.m);
      offer(to_match, pass(open_im, q, last.i), match_bits, match_from_insert);
      offer(to_match, pass(open_dm, q, d), match_bits, match_from_deletion);
      offer(to_match, pass(open_entry, q, b), match_bits, match_from_begin);
      Floats to_insert = pass(open_mi, q, last.m);
      offer(to_insert, pass(open_ii, q, last.i), insert_bits, insert_from_insert);
      Floats next_d = pass(open_md, q, last.m);
      offer(next_d, pass(open_dd, q, d), insert_bits, deletion_from_deletion);
      d = next_d;
      mark(insert_bits, raw(last.m) == raw(last_e), match_ends);

      open_exits = gates[open_exit * Q + q];
      row[q] = {m, to_insert + p.i};
      match_bits.store_aligned(out);
      insert_bits.store_aligned(out + V);
    }
    const Floats first = shift<1>(to_match, none) + first_posterior;
    row[0].m = first;
    join_deletions(first, tail);
    advance_flanks(i, flanks, best_lane(larger(e, first + shift<1>(open_exits, none))));
    if (i % 64 == 0) rebase();
  }

 private:
  static constexpr float closed = -__builtin_inff();

  struct State {
    Floats first_deletions;  // D of the current row at each lane's first place.
    float n, b, e, j, c;
  };
  static_assert(sizeof(State) <= 4 * sizeof(Floats));

  STRIPEHMM_INLINE static float gate(double weight) { return weight > 0 ? 0 : closed; }
  STRIPEHMM_INLINE static float better(float a, float b) { return a > b ? a : b; }
  STRIPEHMM_INLINE static float best_lane(Floats x) {
    return static_cast<float>(total(Best<Floats>{x}).value);
  }

  STRIPEHMM_INLINE static Floats cleared(Floats p) {
    return wrap((RawFloats)((RawInts)raw(p) & ~static_cast<std::int32_t>(choice_bits)));
  }

  STRIPEHMM_INLINE static void mark(Floats& bits, RawInts where, Choice choice) {
    const auto before = (RawInts)raw(bits);
    const auto bit = static_cast<std::int32_t>(choice);
    // Only AVX-512 has a masked OR.
    bits = wrap((RawFloats)(this_isa == Isa::avx512 ? (where ? before | bit : before)
                                                    : before | (where & bit)));
  }

  /// Takes `option` where it is better than `best`, and sets `choice` there in `bits`.
  STRIPEHMM_INLINE static void offer(Floats& best, Floats option, Floats& bits, Choice choice) {
    mark(bits, raw(option) > raw(best), choice);
    best = larger(best, option);
  }

  template <std::size_t distance = 1>
  STRIPEHMM_INLINE static Floats running_best(Floats x) {
    if constexpr (distance == V) {
      return x;
    } else {
      return running_best<2 * distance>(larger(x, shift<distance>(x, Floats(closed))));
    }
  }

  STRIPEHMM_INLINE void join_deletions(Floats first, Floats tail) {
    const Floats none(closed);
    if constexpr (all_open) {
      x_.first_deletions = running_best(shift<1>(larger(first, tail), none));
    } else {
      const Floats* const runs = gates_ + gate_count * Q_;
      const Floats own = larger(first + runs[0], tail);
      x_.first_deletions = none;
      for (std::size_t z = 1; z < V; ++z) {
        x_.first_deletions = shift<1>(larger(own, x_.first_deletions + runs[1]), none);
      }
    }
  }

  STRIPEHMM_INLINE void advance_flanks(std::size_t i, ResiduePosterior p, float e) {
    const float c_loop = x_.c + (cc_ + p.c), j_loop = x_.j + (jj_ + p.j);
    x_.n += nn_ + p.n;
    x_.c = better(e + ec_, c_loop);
    x_.j = better(e + ej_, j_loop);
    x_.b = better(x_.n + nb_, x_.j + jb_);
    x_.e = e;
    constexpr float least = -__FLT_MAX__;  // A closed route wins no tie.
    choices_[i] = {e + ec_ >= better(c_loop, least), e + ej_ >= better(j_loop, least),
                   x_.n + nb_ >= x_.j + jb_};
  }

  /// Only differences matter, and along a long target a float would soon lose them.
  STRIPEHMM_INLINE void rebase() {
    const float best = better(x_.n, better(x_.j, x_.c));
    if (!(best >= 1)) return;
    const auto whole = static_cast<float>(static_cast<std::int32_t>(best));
    const Floats all(whole);
    for (std::size_t q = 0; q < Q_; ++q) row_[q] = {row_[q].m - all, row_[q].i - all};
    x_ = {x_.first_deletions - all,
          x_.n - whole,
          x_.b - whole,
          x_.e - whole,
          x_.j - whole,
          x_.c - whole};
  }

  std::size_t Q_;
  const Floats* gates_;
  State* state_;
  Stored<Floats>* row_;
  Floats* usage_;
  FlankChoices* choices_;
  float nn_, nb_, ec_, ej_, jj_, jb_, cc_;
  State x_;
};

}  // namespace stripehmm::simd::STRIPEHMM_ISA
