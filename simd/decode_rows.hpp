// Forward and Backward as decoding runs them, and why their scaled product can be trusted.
//
// Scoring keeps B above a floor, where underflow cannot matter (simd/range.hpp), and gives up when
// the best path runs too far ahead. Decoding has both directions, so it can do better. Its scale
// follows the best path, and when that takes B under the floor, B is propped up to it. The floor's
// argument then holds as it stands, so no cell is too small. Some are too large, by paths that
// start from a prop, and the other direction says what those weigh: the floor times its own E.
// That is an upper bound, since its cells are not too small either. The sum of these bounds and of
// the losses in E, as a share of the whole, is `Pair::doubt`, and the caller refuses the answer
// unless it is under a float's rounding. A strong hit passes at any length. Two strong copies under
// a single-hit model do not.
//
// Match cells stay under 2^100, so a factor of their product that underflows takes less than 2^-26
// from a posterior. An overflow reaches C, and the doubt, as an infinity or a NaN.
//
// Doubles keep that ceiling, and have a floor no lower than `least_decode_floor`. So wherever the
// two passes' scales are too far apart for one double, the doubt is over 1.
#pragma once

#include "simd/decode_kernels.hpp"
#include "simd/striped.hpp"

namespace stripehmm::simd::STRIPEHMM_ISA {

/// A value of at most about 1, as a plain number. A zero weight gives exactly 0.
template <class R>
STRIPEHMM_INLINE R plain(Scaled<R> x) {
  return x.value;
}
STRIPEHMM_INLINE Floats plain(Scaled<Doubles> x) { return narrow(x.value); }
STRIPEHMM_INLINE Floats plain(Extended<Floats> x) {
  if constexpr (this_isa == Isa::avx512) return scaled_down(x.m, x.e);
  return xsimd::select(x.e < Floats(-100), Floats(0), scaled_down(x.m, x.e));
}
STRIPEHMM_INLINE Floats plain(Extended<Doubles> x) { return plain(as<Floats>(x)); }
STRIPEHMM_INLINE double plain(Extended<double> x) { return x.e < -100 ? 0 : scaled_down(x.m, x.e); }
STRIPEHMM_INLINE Floats plain(Log<Floats> x) {
  const Floats power = exp2_below_one(larger(x.value, Floats(-100)));
  return xsimd::select(x.value < Floats(-100), Floats(0), power);
}
STRIPEHMM_INLINE Floats plain(Log<Doubles> x) { return plain(Log<Floats>{narrow(x.value)}); }
STRIPEHMM_INLINE Floats plain(SplitLog<Floats> x) { return plain(Log<Floats>{x.high + x.rest}); }
STRIPEHMM_INLINE double plain(Log<double> x) {
  return x.value < -126 ? 0 : __builtin_exp2(x.value);
}

/// A pass between two steps.
template <class S, bool scored_inserts>
class DecodeRows {
 public:
  using Scalar = typename S::template With<double>;
  using Record = RowRecord<Scalar>;

  STRIPEHMM_INLINE static void start(const Pass& pass) {
    of(pass) = DecodeRows(pass);  // Not placement new, which is a shared inline function.
    of(pass).record(0);
  }

  /// The state that `pass` has stopped in. A kernel works on a copy, and puts it back.
  STRIPEHMM_INLINE static DecodeRows& of(const Pass& pass) {
    return *static_cast<DecodeRows*>(pass.state);
  }

  STRIPEHMM_INLINE const Stored<S>* row() const { return rows_.row(); }
  STRIPEHMM_INLINE S begin() const { return to_cell<S>(rows_.specials.b); }

  STRIPEHMM_INLINE Code code(std::size_t p) const {
    const Target& target = pass_->target;
    return p > target.length ? 0 : target.first[target.stride * static_cast<std::ptrdiff_t>(p - 1)];
  }

  template <class Observer>
  STRIPEHMM_INLINE void step(std::size_t p, Observer observe) {
    rows_.step(code(p), observe);
    if constexpr (S::scaled) {
      const auto& x = rows_.specials;
      if (__builtin_expect(x.e.value > pass_->ceiling, false)) {
        const double bits = smaller(exponent(x.e.value / pass_->ceiling) + 20, 120.0);
        rows_.multiply(Scalar{power_of_two(-bits)});
        shift_ += static_cast<std::int64_t>(bits);
      }
      rows_.raise_begin(pass_->tables.range.least_floor);
    }
    record(p);
  }

  STRIPEHMM_INLINE void step(std::size_t p) {
    step(p, [](std::size_t, const Cell<S>&) {});
  }

 private:
  STRIPEHMM_INLINE explicit DecodeRows(const Pass& pass)
      : pass_(&pass), rows_(pass.tables, pass.target.flanks, &of(pass) + 1) {}

  STRIPEHMM_INLINE void record(std::size_t p) const {
    const auto& x = rows_.specials;
    static_cast<Record*>(pass_->records)[p] = {x.n, x.b, x.e, x.j, x.c, shift_};
  }

  alignas(64) const Pass* pass_;
  std::int64_t shift_ = 0;
  StripedRows<S, scored_inserts> rows_;
};

/// log2 of the unit of a pass's first row.
template <class S>
STRIPEHMM_INLINE double log2_first_unit(const Pass& pass) {
  return S::scaled ? __builtin_log2(pass.target.flanks.nb / pass.tables.range.start) : 0;
}

/// 2^log2 in the scalar semiring F, times the shifts of two rows.
template <class F>
class Factor {
 public:
  STRIPEHMM_INLINE explicit Factor(double log2)
      : whole_(__builtin_floor(log2)),
        fraction_(log2 - whole_),
        mantissa_(__builtin_exp2(fraction_)) {}

  STRIPEHMM_INLINE F at([[maybe_unused]] std::int64_t shifts) const {
    if constexpr (F::scaled) {
      std::int64_t n = static_cast<std::int64_t>(whole_) + shifts;
      n = n < -1000 ? -1000 : n;
      n = n > 1000 ? 1000 : n;
      return {__builtin_bit_cast(double, __builtin_bit_cast(std::int64_t, mantissa_) + (n << 52))};
    } else if constexpr (std::is_same_v<F, Extended<double>>) {
      return {mantissa_, whole_};
    } else {
      return {whole_ + fraction_};
    }
  }

 private:
  double whole_, fraction_, mantissa_;
};

/// Multiplies cells by a scalar. A scaled one may be past the range of a float, but not its root.
template <class S>
class Times {
 public:
  STRIPEHMM_INLINE explicit Times(typename S::template With<double> factor) {
    if constexpr (S::scaled) factor.value = __builtin_sqrt(factor.value);
    factor_ = to_cell<S>(factor);
  }

  STRIPEHMM_INLINE S operator()(S x) const {
    return S::scaled ? x * factor_ * factor_ : x * factor_;
  }

 private:
  S factor_;
};

/// Where Forward's row i meets Backward's: between x_i and x_(i+1).
template <class S>
class Meeting {
 public:
  using Scalar = typename S::template With<double>;
  using Record = RowRecord<Scalar>;

  STRIPEHMM_INLINE explicit Meeting(const Pair& pair)
      : Meeting(pair, log2_first_unit<S>(pair.forward) + log2_first_unit<S>(pair.backward) -
                          pair.log2_odds) {}

  /// Turns a cell of Forward's row `i` times one of Backward's row `backward_i` into a share.
  STRIPEHMM_INLINE Scalar factor(std::size_t i, std::size_t backward_i) const {
    return by_forward_.at(forward_[i].shift + backward(backward_i).shift);
  }

  /// Backward's states are mirrored: its `b` is the model's E, its `c` the model's N, and so on.
  STRIPEHMM_INLINE const Record& backward(std::size_t i) const { return *(backward_ - i); }

  /// The posteriors of residue i, once Forward has read it.
  STRIPEHMM_INLINE ResiduePosterior residue(std::size_t i) {
    const Record &f0 = forward_[i - 1], &f1 = forward_[i], &b0 = backward(i - 1), &b1 = backward(i);
    const std::int64_t shifts0 = f0.shift + b0.shift, shifts1 = f1.shift + b1.shift;
    const Scalar entering = b0.e * by_backward_.at(shifts0),
                 leaving = b1.b * by_forward_.at(shifts1);
    const Scalar in_c = b0.n * ct_ * by_forward_.at(shifts0),
                 in_n = b1.c * by_backward_.at(shifts1);
    ResiduePosterior p{.n = share(f1.n, in_n),
                       .j = 0,
                       .c = share(f0.c, in_c),
                       .begin = share(f0.b, entering),
                       .end = share(f1.e, leaving)};
    if (multi_) {
      if (!flank_ || flank_[residues_[i - 1]] > 0) {
        p.j = share(f0.j * jj_, b1.j * unitless_.at(f0.shift + b1.shift));
      }
      later_hits_ += plain(f0.j * jb_ * entering);
    }
    if constexpr (S::scaled) {
      doubt_ += forward_floor_ * (entering + leaving).value +
                backward_floor_ *
                    (f0.b * by_backward_.at(shifts0) + f1.e * by_forward_.at(shifts1)).value;
    }
    if (silent_) {
      p.n += silent_[i].n;
      p.c += silent_[i].c;
    }
    return results_[i] = p;
  }

  STRIPEHMM_INLINE void report(Pair& pair) const {
    pair.later_hits += later_hits_;
    pair.doubt += doubt_;
  }

 private:
  STRIPEHMM_INLINE Meeting(const Pair& pair, double log2)
      : forward_(static_cast<const Record*>(pair.forward.records)),
        backward_(static_cast<const Record*>(pair.backward.records) + pair.forward.target.length),
        by_forward_(log2 + pair.forward.tables.log2_exit_unit),
        by_backward_(log2 + pair.backward.tables.log2_exit_unit),
        unitless_(log2),
        jj_(Scalar::from(pair.forward.target.flanks.jj)),
        jb_(Scalar::from(pair.forward.target.flanks.jb)),
        ct_(Scalar::from(pair.forward.target.flanks.ct)),
        forward_floor_(pair.forward.tables.range.least_floor),
        backward_floor_(pair.backward.tables.range.least_floor),
        multi_(pair.forward.target.flanks.ej > 0),
        flank_(pair.forward.tables.insert ? pair.forward.tables.flank : nullptr),
        residues_(pair.forward.target.first),
        silent_(pair.silent),
        results_(pair.residues) {}

  STRIPEHMM_INLINE static float share(Scalar a, Scalar b) {
    return static_cast<float>(plain(a * b));
  }

  const Record *forward_, *backward_;
  // E and C are in the unit of their own direction's exits, and cells are measured in Forward's.
  Factor<Scalar> by_forward_, by_backward_, unitless_;
  Scalar jj_, jb_, ct_;
  double forward_floor_, backward_floor_;
  bool multi_;
  const double* flank_;
  const Code* residues_;
  const ResiduePosterior* silent_;
  ResiduePosterior* results_;
  double later_hits_ = 0, doubt_ = 0;
};

}  // namespace stripehmm::simd::STRIPEHMM_ISA
