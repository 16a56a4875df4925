// What baseline code and the column kernels pass to each other. lib/decode/columns.hpp has the
// recurrence.
//
// Each lane has a sequence of its own. A column is [i = 0..rows][2] vectors, which take 16 V bytes
// a row in either arithmetic. In the extended one each value has its own exponent, so nothing
// underflows however the emissions change during a sweep.
//
// Plain doubles are twice as fast. They are for flanks of equal loops, where B and Backward's E are
// the same 2^`plain_start` in every row, and for models whose direct entries and exits all weigh
// 2^-100 or more. Whatever the emissions, every A and bM then has a floor of 2^-500, under which an
// underflow is no more than a rounding. The caller refuses a whole that is near the least double,
// or that has overflowed.
#pragma once

#include <cstddef>
#include <cstdint>

#include "simd/score_kernels.hpp"

namespace stripehmm::simd {

inline constexpr std::size_t max_lanes = 16;
inline constexpr double plain_start = -400;

/// A letter that a node cannot emit at present may have any coefficient. This is the largest given.
inline constexpr double log2_largest_coefficient = 900;

/// m 2^e, as simd/semiring.hpp's Extended has it.
struct Wide {
  float m, e;
};

/// The code of a lane that has no residue. No state emits it.
inline constexpr std::int32_t no_residue = lane_table_codes - 1;

/// V sequences. Every step that emits has been multiplied by `tilt`, which makes the larger of the
/// flanks' loops exactly 1, so that a long flank adds no rounding.
struct Lanes {
  std::size_t rows;           ///< The longest length.
  const std::int32_t* codes;  ///< [0..rows + 1][z]
  std::int32_t lengths[max_lanes];
  Wide tilt[max_lanes], nn[max_lanes], cc[max_lanes];
};

/// The weights that leave node k.
struct ColumnWeights {
  Wide mm, mi, md, im, ii, dm, dd, next_entry, match_exit;
  bool deletion_exits, scored_inserts;
};

/// A block of simd/lookup.hpp with four numbers for each code: m and e of a match state's odds, and
/// of an insert state's. Where inserts are not scored, the third is the match odds as a plain
/// float.
struct alignas(64) ColumnOdds {
  float values[4 * lane_table_codes];
};

/// What the paths of each lane weigh, without N->B, E->C and C->T.
struct ColumnSums {
  Wide left[max_lanes];     ///< Those that leave at node k.
  Wide deleted[max_lanes];  ///< Those through D_(k+1).
  /// Those through M_(k+1), before it emits, by the code that it emits, over 2^exponent.
  double matched[max_lanes][lane_table_codes];
  /// The caller sets it to that of the paths that miss both nodes. The extended kernel raises it to
  /// that of the largest term of the whole, under the present emissions, and the plain one sets its
  /// own.
  float exponent[max_lanes];
};

struct ColumnKernels {
  /// Backward's column k from its column k + 1, which is null for k = M. `odds` are those of
  /// M_(k+1) and I_k. Unless it is null, `entering` gets the paths that enter directly at M_(k+1).
  void (*backward)(const Lanes&, const ColumnWeights&, const ColumnOdds& odds, const void* next,
                   void* column, Wide* entering);
  /// Forward's column 0, in which B stands as D.
  void (*start)(const Lanes&, void* column);
  /// Moves Forward's column from k to k + 1, and multiplies it with Backward's there. `odds` are
  /// those of M_k and I_k, and `next_odds` those of M_(k+1). Backward's column is overwritten.
  void (*forward)(const Lanes&, const ColumnWeights&, const ColumnOdds& odds,
                  const ColumnOdds& next_odds, void* column, void* backward, ColumnSums&);
};

struct ColumnArithmetics {
  ColumnKernels plain, extended;
};

template <Isa>
const ColumnArithmetics& column_kernels();

}  // namespace stripehmm::simd
