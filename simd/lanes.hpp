// A batch, with one sequence to a lane. It needs no scan and no sum across lanes.
//
// G vectors of sequences run side by side: they share each node's weights, and hide the latency of
// each other's delete chain. The arithmetic of a lane never depends on the other lanes.
#pragma once

#include "simd/lookup.hpp"
#include "simd/range.hpp"
#include "simd/recurrence.hpp"

namespace stripehmm::simd::STRIPEHMM_ISA {

template <class S, std::size_t G>
class LaneRows {
 public:
  static constexpr std::size_t width = G * V;
  static_assert(width <= max_width);

  /// Scores `count` targets, in ascending order of length.
  static void score(const Tables& tables, const Target* targets, std::size_t count, void* memory,
                    double* log2_odds) {
    LaneRows(tables, targets, count, memory).run(log2_odds);
  }

 private:
  using Real = typename S::Real;
  using Wide = typename S::template With<Doubles>;
  using Scalar = typename S::template With<double>;
  static constexpr std::size_t rows_ahead = 64;

  // Spare lanes repeat the longest target.
  LaneRows(const Tables& tables, const Target* targets, std::size_t count, void* memory)
      : tables_(tables), targets_(targets), count_(count), row_(static_cast<Stored<S>*>(memory)) {
    for (std::size_t n = 0; n < tables.steps * G; ++n) row_[n] = {S::zero(), S::zero()};
    for (std::size_t g = 0; g < G; ++g) {
      const Wide start = by_lane(g, [&](std::size_t z) {
        return S::scaled ? scales_[z].begin(tables.range, target(z).flanks) : 1;
      });
      const auto weights = [&](double Flanks::*weight) {
        return by_lane(g, [&](std::size_t z) { return target(z).flanks.*weight; });
      };
      specials_[g].begin(weights, start, tables.log2_exit_unit);
    }
  }

  const Target& target(std::size_t z) const { return targets_[z < count_ ? z : count_ - 1]; }

  template <class Probability>
  static Wide by_lane(std::size_t g, Probability probability) {
    double values[V];
    for (std::size_t z = 0; z < V; ++z) values[z] = Scalar::from(probability(g * V + z)).value;
    return {Doubles::load_unaligned(values)};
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
    double c[V];
    specials_[z / V].c.value.store_unaligned(c);
    return final_log2_odds(tables_, targets_[z], scales_[z], Scalar{c[z % V]});
  }

  // A lane past its target's end keeps old codes, and its values are never read.
  void read_codes(std::size_t from, std::size_t done) {
    for (std::size_t z = done; z < count_; ++z) {
      const std::ptrdiff_t stride = targets_[z].stride;
      const Code* const first = targets_[z].first + stride * static_cast<std::ptrdiff_t>(from);
      const std::size_t left = targets_[z].length - from;
      const auto rows = static_cast<std::ptrdiff_t>(left < rows_ahead ? left : rows_ahead);
#pragma GCC unroll 4
      for (std::ptrdiff_t i = 0; i < rows; ++i) codes_[i][z] = first[stride * i];
    }
  }

  STRIPEHMM_INLINE void step(const std::int32_t* row_codes) {
    S b[G], d[G], e[G], m[G];
    std::int32_t codes[width];  // A copy that stores to the row cannot alias.
    __builtin_memcpy(codes, row_codes, sizeof codes);
    for (std::size_t g = 0; g < G; ++g) {
      b[g] = as<Real>(specials_[g].b);
      d[g] = e[g] = m[g] = S::zero();
    }
    const auto* weights = static_cast<const Lane<Real>*>(tables_.nodes);
    const auto* match = static_cast<const float*>(tables_.match);
    for (Stored<S>*at = row_, *const end = row_ + tables_.steps * G; at != end;
         match += lookup_block * lane_table_codes) {
      Floats odds[G][lookup_block];
      for (std::size_t g = 0; g < G; ++g) look_up(match, codes + g * V, odds[g]);
#pragma GCC unroll 4
      for (std::size_t k = 0; k < lookup_block; ++k, weights += Node<S>::fields) {
        const Node<S> node(weights);
#pragma GCC unroll 4
        for (std::size_t g = 0; g < G; ++g, ++at) {
          const Cell<S> cell =
              advance(node, *at, b[g], S{convert<Real>(odds[g][k])}, One{}, d[g], e[g]);
          *at = {m[g], cell.insert};
          m[g] = cell.match;
        }
      }
    }
#pragma GCC unroll 4
    for (std::size_t g = 0; g < G; ++g) specials_[g].advance(as<Doubles>(e[g]));
  }

  Doubles floors(std::size_t g) const {
    if (!tables_.range.floor_is_insert) return specials_[g].b.value;
    Real least = row_[G + g].i.value;
    for (std::size_t k = 2; k < tables_.length; ++k)
      least = smaller(least, row_[k * G + g].i.value);
    return convert<Doubles>(least);
  }

  // False once every target that is still running has left the safe range.
  bool keep_in_range(std::size_t done) {
    bool any_in_range = false;
    for (std::size_t g = 0; g < G; ++g) {
      double floor[V], c[V], factors[V];
      floors(g).store_unaligned(floor);
      specials_[g].c.value.store_unaligned(c);
      bool rescale = false;
      for (std::size_t z = 0, lane = g * V; z < V; ++z, ++lane) {
        const bool running = lane >= done && lane < count_;
        factors[z] =
            running ? scales_[lane].template adjust<Real>(tables_.range, floor[z], c[z]) : 1;
        rescale |= factors[z] != 1;
        any_in_range |= running && scales_[lane].in_range();
      }
      if (rescale) multiply(g, {Doubles::load_unaligned(factors)});
    }
    return any_in_range;
  }

  void multiply(std::size_t g, Wide factors) {
    const S all = as<Real>(factors);
    for (std::size_t n = g; n < tables_.steps * G; n += G) {
      row_[n] = {row_[n].m * all, row_[n].i * all};
    }
    specials_[g].multiply(factors);
  }

  const Tables& tables_;
  const Target* targets_;
  std::size_t count_;
  Stored<S>* row_;  // [k][g]
  Specials<Wide> specials_[G];
  Scale scales_[width] = {};
  alignas(64) std::int32_t codes_[rows_ahead][width] = {};
};

}  // namespace stripehmm::simd::STRIPEHMM_ISA
