// A batch, with one sequence to a lane. It needs no scan and no sum across lanes, and the
// arithmetic of a lane never depends on the other lanes.
#pragma once

#include "simd/lookup.hpp"
#include "simd/range.hpp"
#include "simd/recurrence.hpp"

namespace stripehmm::simd::STRIPEHMM_ISA {

template <class S>
class LaneRows {
 public:
  static constexpr std::size_t width = S::Real::size;
  static_assert(width <= max_width);

  /// Scores `count` targets, in ascending order of length.
  static void score(const Tables& tables, const Target* targets, std::size_t count, void* memory,
                    double* log2_odds) {
    LaneRows(tables, targets, count, memory).run(log2_odds);
  }

 private:
  using Real = typename S::Real;
  using Odds = std::conditional_t<width == V, Floats, Two<Floats>>;
  using WideReal = std::conditional_t<width == V, Doubles, Two<Doubles>>;
  using Wide = typename S::template With<WideReal>;
  using Scalar = typename S::template With<double>;
  using Weight =
      std::conditional_t<is_split<S>, SplitLog<float>, typename S::template With<Lane<Real>>>;
  static constexpr std::size_t rows_ahead = 64;

  // A special state's value, as plain numbers.
  static constexpr std::size_t parts = sizeof(Scalar) / sizeof(double);
  template <std::size_t lanes>
  struct Parts {
    double of[parts][lanes];
  };

  // Spare lanes repeat the longest target.
  LaneRows(const Tables& tables, const Target* targets, std::size_t count, void* memory)
      : tables_(tables), targets_(targets), count_(count), row_(static_cast<Stored<S>*>(memory)) {
    for (std::size_t k = 0; k < tables.steps; ++k) row_[k] = {S::zero(), S::zero()};
    const Wide start = by_lane(
        [&](std::size_t z) { return S::scaled ? scales_[z].begin(tables.range, flanks(z)) : 1; });
    const auto weights = [&](double Flanks::*weight) {
      return by_lane([&](std::size_t z) { return flanks(z).*weight; });
    };
    specials_.begin(weights, start, tables.root_exit_unit);
  }

  const Flanks& flanks(std::size_t z) const { return targets_[z < count_ ? z : count_ - 1].flanks; }

  template <class Probability>
  static Wide by_lane(Probability probability) {
    Parts<width> all;
    for (std::size_t z = 0; z < width; ++z) {
      const auto one = __builtin_bit_cast(Parts<1>, Scalar::from(probability(z)));
      for (std::size_t n = 0; n < parts; ++n) all.of[n][z] = one.of[n][0];
    }
    return __builtin_bit_cast(Wide, all);
  }

  void run(double* log2_odds) {
    std::size_t done = 0;
    for (std::size_t i = 0;; ++i) {
      for (; done < count_ && targets_[done].length == i; ++done) log2_odds[done] = finish(done);
      if (done == count_) return;
      if constexpr (S::scaled) {
        if (is_range_row(i) && !keep_in_range(done)) break;
      }
      if (i % rows_ahead == 0) read_codes(i, done);
      step(codes_[i % rows_ahead]);
    }
    for (; done < count_; ++done) log2_odds[done] = out_of_range;
  }

  double finish(std::size_t z) const {
    const auto all = __builtin_bit_cast(Parts<width>, specials_.c);
    Parts<1> c;
    for (std::size_t n = 0; n < parts; ++n) c.of[n][0] = all.of[n][z];
    return final_log2_odds(tables_, targets_[z], scales_[z], __builtin_bit_cast(Scalar, c));
  }

  // A lane past its target's end keeps old codes, and its values are never read.
  void read_codes(std::size_t from, std::size_t done) {
    for (std::size_t z = done; z < count_; ++z) {
      const std::ptrdiff_t stride = targets_[z].stride;
      const Code* const first = targets_[z].first + stride * static_cast<std::ptrdiff_t>(from);
      const std::size_t left = targets_[z].length - from;
      const auto rows = static_cast<std::ptrdiff_t>(left < rows_ahead ? left : rows_ahead);
#pragma GCC unroll 8
      for (std::ptrdiff_t i = 0; i < rows; ++i) codes_[i][z] = first[stride * i];
    }
  }

  STRIPEHMM_INLINE static S match_odds(Odds odds) {
    if constexpr (is_split<S>) {
      return {Real(0), odds};
    } else if constexpr (is_extended<S>) {  // A zero is stored as -1.
      return {mantissa(odds), by_sign(odds, convert<Real>(log_zero), exponent(odds))};
    } else {
      return {convert<Real>(odds)};
    }
  }

  STRIPEHMM_INLINE void step(const std::int32_t* row_codes) {
    std::int32_t codes[width];  // A copy that stores to the row cannot alias.
    __builtin_memcpy(codes, row_codes, sizeof codes);
    const S b = to_cell<S>(specials_.b);
    S d = S::zero(), e = S::zero(), m = S::zero();
    const auto* weights = static_cast<const Weight*>(tables_.nodes);
    const auto* match = static_cast<const float*>(tables_.match);
    Stored<S>* const end = row_ + tables_.steps;
    for (Stored<S>* at = row_; at != end; match += lookup_block * lane_table_codes) {
      Odds odds[lookup_block];
      look_up(match, codes, odds);
#pragma GCC unroll 4
      for (std::size_t k = 0; k < lookup_block; ++k, ++at, weights += Node<S>::fields) {
        const Cell<S> cell =
            advance(Node<S, Weight>(weights), *at, b, match_odds(odds[k]), One{}, d, e);
        *at = {m, cell.insert};
        m = cell.match;
      }
    }
    specials_.loop();
    specials_.end_hits(to_special<WideReal>(e));
  }

  WideReal floors() const {
    if (!tables_.range.floor_is_insert) return specials_.b.value;
    Real least = row_[1].i.value;
    for (std::size_t k = 2; k < tables_.length; ++k) least = smaller(least, row_[k].i.value);
    return convert<WideReal>(least);
  }

  // False once every target that is still running has left the safe range.
  bool keep_in_range(std::size_t done) {
    double floor[width], c[width], factors[width];
    floors().store_unaligned(floor);
    specials_.c.value.store_unaligned(c);
    WideReal(1).store_unaligned(factors);
    const Range range = tables_.range;
    bool any_in_range = false, rescale = false;
    for (std::size_t z = done; z < count_; ++z) {
      factors[z] = scales_[z].template adjust<Real>(range, floor[z], c[z]);
      rescale |= factors[z] != 1;
      any_in_range |= scales_[z].in_range();
    }
    if (rescale) multiply({WideReal::load_unaligned(factors)});
    return any_in_range;
  }

  void multiply(Wide factors) {
    const S all = to_cell<S>(factors);
    for (std::size_t k = 0; k < tables_.steps; ++k) row_[k] = {row_[k].m * all, row_[k].i * all};
    specials_.multiply(factors);
  }

  const Tables& tables_;
  const Target* targets_;
  std::size_t count_;
  Stored<S>* row_;
  Specials<Wide> specials_;
  Scale scales_[width] = {};
  alignas(64) std::int32_t codes_[rows_ahead][width] = {};
};

}  // namespace stripehmm::simd::STRIPEHMM_ISA
