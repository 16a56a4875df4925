// A local profile in the integers of HMMER's filters, and those integers back in nats.
#pragma once

#include <cstddef>
#include <cstdint>
#include <numbers>
#include <span>
#include <vector>

#include "stripehmm/grid.hpp"
#include "stripehmm/model.hpp"

namespace stripehmm::detail {

/// The mode that the filters approximate.
inline constexpr Ambiguity filter_ambiguity = Ambiguity::mean_score;
inline constexpr ModeOptions filter_mode{.mode = Mode::local, .ambiguity = filter_ambiguity};

/// What the filters take away, in nats, for leaving the flanks' loops free.
inline constexpr double free_loops_nats = 3;

/// The K background frequencies that a profile's scores are odds against.
std::span<const double> background_of(const Profile& profile);

/// What both integer filters are made from.
struct LocalScores {
  /// `source` must outlive it. Throws Error if that is invalid.
  explicit LocalScores(const Profile& source);

  const Profile& profile;
  Grid<float> match;  ///< [0..M][code], in nats.
};

/// The constants of MSV, in thirds of a bit.
struct ByteScale {
  static constexpr double per_nat = 3 / std::numbers::ln2;

  int offset = 0;      ///< The largest match score, or 0.
  int entry_cost = 0;  ///< B->M_k, the same for every node.

  /// N->B, J->B and C->T.
  static int move_cost(std::size_t target_length);

  /// Whether HMMER scores this target by its best segment, which may then be the empty one.
  bool allows_empty_segment(int move_cost) const;

  /// The score, given the largest E of any row.
  double nats(int largest_end, int move_cost) const;
};

struct ByteScores {
  explicit ByteScores(const LocalScores& local);

  ByteScale scale;
  Grid<std::int16_t> match;  ///< [0..M][code], from offset - 255 to offset.
};

/// The Viterbi filter's weights, in 500ths of a bit.
struct WordScores {
  static constexpr double per_nat = 500 / std::numbers::ln2;

  explicit WordScores(const LocalScores& local);

  struct Node {
    std::int16_t entry, mm, im, dm, mi, ii, md, dd;
  };
  std::vector<Node> nodes;   ///< [0..M]
  Grid<std::int16_t> match;  ///< [0..M][code]

  /// N->B, J->B and C->T.
  static int move(std::size_t target_length);

  /// The score, given the largest E of any row.
  static double nats(int largest_end, int move);
};

/// The two-state model of the bias filter. State 0 is the background.
struct BiasModel {
  explicit BiasModel(const Profile& profile);

  static constexpr double start = 0.001;  ///< In state 1.
  double stay = 0;                        ///< In state 1.
  std::vector<double> odds;               ///< Of state 1, by code.
};

}  // namespace stripehmm::detail
