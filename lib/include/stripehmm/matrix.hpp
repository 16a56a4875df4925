#pragma once

#include <cstddef>
#include <limits>
#include <string_view>
#include <vector>

#include "stripehmm/grid.hpp"

namespace stripehmm {

enum class Algorithm { forward, backward, viterbi };

constexpr std::string_view name(Algorithm algorithm) {
  if (algorithm == Algorithm::forward) return "forward";
  return algorithm == Algorithm::backward ? "backward" : "viterbi";
}

/// The states outside the core, in one row.
struct SpecialStates {
  double n = 0, b = 0, e = 0, j = 0, c = 0;
};

/// All rows i = 0..L of an algorithm, as log odds in nats. Forward and Viterbi cells cover x_1..x_i
/// and Backward cells x_(i+1)..x_L.
///
/// Wings are retracted. A Forward or Viterbi `deletion` holds the paths that have had a match in
/// this hit, and a Backward one those that will have another. The silent path B, D_1..D_M, E is in
/// `log_odds` and in no cell.
struct Matrix {
  Matrix() = default;
  /// Every cell of the core starts at -inf.
  Matrix(std::size_t L, std::size_t M)
      : match(L + 1, M + 1, -std::numeric_limits<double>::infinity()),
        insert(match),
        deletion(match),
        special(L + 1) {}

  Grid<double> match, insert, deletion;  ///< [0..L][0..M]
  std::vector<SpecialStates> special;    ///< [0..L]
  double log_odds = 0;
};

}  // namespace stripehmm
