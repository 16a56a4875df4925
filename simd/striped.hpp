// One sequence, with the model striped over the lanes (Farrar 2007, Bioinformatics 23:156).
//
// Lane z of vector q holds place z Q + q, so a lane is a run of consecutive nodes. The delete chain
// takes one pass however long a deletion is: each lane runs its own chain from zero, a scan over
// the lanes joins them, and the next row starts each lane's chain from that exact value.
#pragma once

#include "simd/range.hpp"
#include "simd/recurrence.hpp"

namespace stripehmm::simd::STRIPEHMM_ISA {

/// The rows of one target, one at a time. A copy of this and of its 2 Q values of memory is a
/// checkpoint.
template <class S, bool scored_inserts = false>
class StripedRows {
 public:
  using Real = typename S::Real;
  using Scalar = typename S::template With<double>;

  Specials<Scalar> specials;
  Scale scale{0};

  STRIPEHMM_INLINE StripedRows(const Tables& tables, const Flanks& flanks, void* memory)
      : tables_(&tables), row_(static_cast<Stored<S>*>(memory)), first_deletions_(S::zero()) {
    for (std::size_t q = 0; q < tables.steps; ++q) row_[q] = {S::zero(), S::zero()};
    const double start = S::scaled ? scale.begin(tables.range, flanks) : 1;
    specials.begin([&](double Flanks::*weight) { return Scalar::from(flanks.*weight); },
                   Scalar::from(start), tables.root_exit_unit);
    b_ = to_cell<S>(specials.b);
    if constexpr (S::scaled) {
      const double root = specials.root_unit.value * __builtin_sqrt(flanks.ej * flanks.jb);
      restart_ = to_cell<S>(Scalar{root});
    } else {
      restart_ = to_cell<S>(specials.ej * specials.jb);
    }
  }

  /// M_k and I_k of the current row, at node k's place.
  STRIPEHMM_INLINE const Stored<S>* row() const { return row_; }

  /// Computes the next row, and calls `observe(q, cell)` for each vector.
  template <class Observer>
  STRIPEHMM_INLINE void step(Code code, Observer observe) {
    const std::size_t Q = tables_->steps;
    const S* weights = static_cast<const S*>(tables_->nodes);
    const S* match = static_cast<const S*>(tables_->match) + code * Q;
    Stored<S>* const row = row_;

    const S b = b_;
    S d = first_deletions_;
    S e = S::zero();
    S m = S::zero();     // This row's M at place q. That of q = 0 is not known until the end.
    S tail = S::zero();  // This row's D, as far as it comes from the lane's own matches.
    for (std::size_t q = 0; q < Q; ++q, weights += Node<S>::fields) {
      const Node<S> node(weights);
      const Cell<S> cell = advance(node, row[q], b, match[q], insert_odds(code, q), d, e);
      tail = node.next_deletion(m, tail);
      observe(q, cell);
      row[q] = {m, cell.insert};
      m = cell.match;
    }
    row[0].m = shifted<1>(m);
    first_deletions_ = scan<1>(cross(shifted<2>(m), 0, shifted<1>(tail)), 1).settled();

    if constexpr (scored_inserts) {
      if (tables_->flank[code] == 0) specials.multiply(Scalar::zero());
    }
    // The next row waits for B, so it goes from E to B without leaving the vector registers.
    const S exits = gathered(e);
    b_ = madd(S::scaled ? exits * restart_ : exits, restart_, to_cell<S>(specials.loop()));
    specials.end_hits(to_special<double>(exits));
  }

  /// Call after each row i but the last. False if the target has left the safe range.
  STRIPEHMM_INLINE bool keep_in_range(std::size_t i) {
    if constexpr (S::scaled) {
      if (!is_range_row(i)) return true;
      const double floor = tables_->range.floor_is_insert ? least_insert() : specials.b.value;
      const double factor = scale.template adjust<Real>(tables_->range, floor, specials.c.value);
      if (factor != 1) multiply(Scalar{factor});
    }
    return scale.in_range();
  }

  /// After the last row. NaN if the answer cannot be trusted.
  STRIPEHMM_INLINE double log2_odds(const Target& target) const {
    return final_log2_odds(*tables_, target, scale, specials.c);
  }

  /// For a caller with a scale of its own: B becomes at least `floor`.
  STRIPEHMM_INLINE void raise_begin(double floor) {
    specials.b.value = larger(specials.b.value, floor);
    b_.value = larger(convert<Real>(floor), b_.value);
  }

  STRIPEHMM_INLINE void multiply(Scalar factor) {
    const S all = as<Real>(factor);
    for (std::size_t q = 0; q < tables_->steps; ++q) row_[q] = {row_[q].m * all, row_[q].i * all};
    first_deletions_ = first_deletions_ * all;
    b_ = b_ * all;
    specials.multiply(factor);
  }

 private:
  STRIPEHMM_INLINE auto insert_odds([[maybe_unused]] Code code,
                                    [[maybe_unused]] std::size_t q) const {
    if constexpr (scored_inserts) {
      return static_cast<const S*>(tables_->insert)[code * tables_->steps + q];
    } else {
      return One{};
    }
  }

  /// x times scan weight number `level`, plus y.
  STRIPEHMM_INLINE S cross(S x, std::size_t level, S y) const {
    const S* factors = static_cast<const S*>(tables_->scan) + 2 * level;
    if (S::scaled && __builtin_expect(tables_->split_scan, false)) {
      return madd(x * factors[1], factors[0], y);
    }
    return madd(x, factors[0], y);
  }

  template <std::size_t distance>
  STRIPEHMM_INLINE S scan(S x, [[maybe_unused]] std::size_t level) const {
    if constexpr (distance == V) {
      return x;
    } else {
      return scan<2 * distance>(
          cross(x.map([](auto part) { return spread<distance>(part); }), level, x), level + 1);
    }
  }

  STRIPEHMM_INLINE double least_insert() const {
    const S* no_insert = static_cast<const S*>(tables_->no_insert);
    Real least = convert<Real>(__builtin_inf());
    for (std::size_t q = 0; q < tables_->steps; ++q) {
      least = smaller(least, (row_[q].i + no_insert[q]).value);
    }
    return -total(Best<Real>{convert<Real>(0.0) - least}).value;
  }

  const Tables* tables_;
  Stored<S>* row_;
  S first_deletions_;  // D of the current row at each lane's first place.
  S b_;
  S restart_;  // From E to B. When scaled it is the square root, which underflows later.
};

}  // namespace stripehmm::simd::STRIPEHMM_ISA
