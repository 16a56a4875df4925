// The recurrence, written once for every arithmetic, layout and direction.
//
// With a prime for row i - 1, and wings retracted into `entry` and `exit`:
//
//   M_(k+1)  = r_(k+1)(x_i) (M'_k mm_k + I'_k im_k + D'_k dm_k + B' entry_(k+1))
//   I_k      = M'_k mi_k + I'_k ii_k
//   D'_(k+1) = M'_k md_k + D'_k dd_k
//   E        = sum over k of M_k exit_k
//
// Only M and I are stored. D runs one row behind, from the stored M. Backward is this same
// recurrence on the mirrored model and the reversed sequence (lib/score/chain.hpp).
// The model is Plan 7 (Eddy 2011, PLoS Comput Biol 7:e1002195).
#pragma once

#include "simd/score_kernels.hpp"
#include "simd/semiring.hpp"

namespace stripehmm::simd::STRIPEHMM_ISA {

/// One node's weights. The table has vectors when striped, or else one `Weight` for every lane.
template <class S, class Weight = S>
class Node {
 public:
  static constexpr std::size_t fields = S::scaled ? folded_fields : all_fields;

  STRIPEHMM_INLINE explicit Node(const Weight* weights) : weights_(weights) {}

  template <Field field>
  STRIPEHMM_INLINE auto get() const {
    if constexpr (field >= fields) {
      return One{};
    } else if constexpr (field == entry || field == exit) {
      return as<typename S::Real>(weights_[field]);
    } else {
      return as_step(as<typename S::Real>(weights_[field]));
    }
  }

  /// D_(k+1) from M_k and D_k.
  STRIPEHMM_INLINE S next_deletion(S m, S d) const {
    return madd(d, get<dd>(), m * get<md>()).settled();
  }

 private:
  const Weight* weights_;
};

/// What is kept of a row at one node.
template <class S>
struct Stored {
  S m, i;
};

/// What one step computes at node k.
template <class S>
struct Cell {
  S to_match, match;    ///< M_(k+1), before and after it emits.
  S to_insert, insert;  ///< I_k, likewise.
  S last_deletion;      ///< D'_k.
};

/// One step: node k of the last row gives this row's I_k and M_(k+1). It moves `d` on to D'_(k+1),
/// and adds to `e`.
template <class S, class Weight, class InsertOdds>
STRIPEHMM_INLINE Cell<S> advance(Node<S, Weight> w, Stored<S> last, S b, S match_odds,
                                 InsertOdds insert_odds, S& d, S& e) {
  const auto pin = [](auto part) { return pinned(part); };
  last = {last.m.map(pin), last.i.map(pin)};
  Cell<S> cell;
  if constexpr (S::scaled) {
    cell.to_match = madd(d, w.template get<dm>(), madd(last.i, w.template get<im>(), last.m) + b);
  } else {  // As a tree, since these sums are slow.
    cell.to_match = madd(last.i, w.template get<im>(), last.m * w.template get<mm>()) +
                    madd(d, w.template get<dm>(), b * w.template get<entry>());
  }
  cell.to_insert = madd(last.i, w.template get<ii>(), last.m * w.template get<mi>());
  cell.last_deletion = d;
  d = w.next_deletion(last.m, d);
  cell.match = (cell.to_match * as_step(match_odds)).settled();
  cell.insert = (cell.to_insert * as_step(insert_odds)).settled();
  e = madd(cell.match, w.template get<exit>(), e);
  // A large rest would round a long sum's small terms away.
  if constexpr (is_split<S>) e = e.settled();
  return cell;
}

/// N, B, E, J and C. F is a semiring over doubles in every arithmetic, since these states gather
/// terms along the whole target. E and C are in the unit of the exit weights.
template <class F>
struct Specials {
  F n, b, e, j, c;
  F nn, nb, ec, ej, jj, jb, cc;
  /// The exit unit of a long glocal model is too small for one double, so it comes in two equal
  /// factors. `ej` has the other.
  F root_unit;

  /// Row 0, with N = `start`. `weight(&Flanks::nn)` gives that weight as an F.
  template <class Weight>
  STRIPEHMM_INLINE void begin(Weight weight, F start, double root_exit_unit) {
    root_unit = F::from(root_exit_unit);
    nn = weight(&Flanks::nn);
    nb = weight(&Flanks::nb);
    ec = weight(&Flanks::ec);
    ej = weight(&Flanks::ej) * root_unit;
    jj = weight(&Flanks::jj);
    jb = weight(&Flanks::jb);
    cc = weight(&Flanks::cc);
    n = start;
    b = n * nb;
    e = j = c = F::zero();
  }

  /// The flanks emit a residue. Returns B as it is before this row's hits end.
  STRIPEHMM_INLINE F loop() {
    n = (n * nn).settled();
    j = j * jj;
    c = c * cc;
    return madd(j, jb, n * nb);
  }

  STRIPEHMM_INLINE void end_hits(F row_exits) {
    e = row_exits;
    j = madd(e * root_unit, ej, j).settled();
    c = madd(e, ec, c).settled();
    b = madd(j, jb, n * nb);
  }

  STRIPEHMM_INLINE void multiply(F factor) {
    n = n * factor;
    b = b * factor;
    e = e * factor;
    j = j * factor;
    c = c * factor;
  }
};

}  // namespace stripehmm::simd::STRIPEHMM_ISA
