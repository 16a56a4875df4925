// What baseline code and the scoring kernels pass to each other. docs/design.md has the layouts.
#pragma once

#include <cstddef>

#include "stripehmm/alphabet.hpp"
#include "stripehmm/isa.hpp"
#include "stripehmm/matrix.hpp"
#include "stripehmm/profile.hpp"

namespace stripehmm::simd {

/// The semirings of simd/semiring.hpp, with their number types.
enum class Arithmetic {
  scaled_float,
  scaled_double,
  extended,
  extended_double,
  log,
  best,
  split_log,
};
inline constexpr std::size_t arithmetic_count = 7;

/// A zero weight, as a log or an exponent. It is finite so that differences are never NaN, and
/// far below any possible path.
inline constexpr double log_zero = -0x1p70;
inline constexpr double least_possible_log = -0x1p60;

/// Lane tables have this many codes for each node, whatever the alphabet.
inline constexpr std::size_t lane_table_codes = 32;

/// The weights that the recurrence needs at one node k. `entry` and `exit` belong to M_(k+1).
/// Scaled tables are folded so that the last four are 1, and store only the first five.
enum Field : std::size_t { im, ii, dm, dd, exit, mm, mi, md, entry };
inline constexpr std::size_t folded_fields = 5, all_fields = 9;

/// What keeps scaled arithmetic right; simd/range.hpp has the argument.
struct Range {
  bool floor_is_insert;  ///< The floor is the least insert cell, not B.
  double least_floor;    ///< Under this, underflow could matter.
  double target_floor;   ///< Where a rescaling puts the floor.
  double start;          ///< B in row 0, a power of two.
};
/// Rows between two looks at the floor.
inline constexpr std::size_t range_interval = 16;

/// A model in one direction, arithmetic and layout. Pointers are to arrays of the semiring's type.
struct Tables {
  std::size_t steps;    ///< Striped: Q. One sequence to a lane: M, rounded up to whole blocks.
  const void* nodes;    ///< [step][Field]
  const void* match;    ///< Striped: [code][q]. Lanes: floats, as simd/lookup.hpp has them.
  const void* insert;   ///< Striped: [code][q], or null when inserts and flanks emit at odds 1.
  const double* flank;  ///< By code, beside `insert`.
  /// Striped: the weights of delete runs across lanes, [1 + log2 V][2]. The second factor is 1
  /// unless `split_scan`, when a weight is too small for one number.
  const void* scan;
  bool split_scan;
  const void* no_insert;  ///< Striped and scaled: [q], infinite where there is no insert state.
  std::size_t length;     ///< M.
  double log2_exit_unit;  ///< What the exit weights were divided by.
  double root_exit_unit;  ///< Its square root.
  Range range;
};

/// A sequence as a kernel reads it: Backward runs from the last residue, with a stride of -1.
struct Target {
  const Code* first;
  std::ptrdiff_t stride;
  std::size_t length;
  Flanks flanks;
};

/// What a kernel gives a caller who keeps rows, for each of passes 1 to L + 1: the special states
/// before the pass and, in `cells`, its [q][CellPart][z]. All are in log2.
enum CellPart : std::size_t { to_match, match, to_insert, insert, last_deletion, cell_parts };
struct RowSink {
  double* cells;
  void (*take)(void* context, std::size_t pass, const SpecialStates& before);
  void* context;
};

inline constexpr std::size_t bytes_per_place = 32, bytes_per_lane = 16;

/// The kernels of one arithmetic. They return log2 odds, or NaN for a target that has left the
/// arithmetic's safe range. `memory` is 64-byte aligned.
struct ArithmeticKernels {
  /// Needs V Q `bytes_per_place`.
  double (*striped)(const Tables&, const Target&, void* memory);
  /// Up to `width` targets in ascending order of length. Needs `width` `steps` `bytes_per_lane`.
  /// May be null.
  void (*lanes)(const Tables&, const Target*, std::size_t count, void* memory, double* log2_odds);
  std::size_t width;
  /// As `striped`. Only the last rung of each ladder has it.
  double (*rows)(const Tables&, const Target&, void* memory, const RowSink&);
};
inline constexpr std::size_t max_width = 32;

struct ScoreKernels {
  std::size_t lanes;         ///< V.
  std::size_t lookup_block;  ///< Nodes in a block of a lane table.
  ArithmeticKernels of[arithmetic_count];
};

template <Isa>
const ScoreKernels& score_kernels();

}  // namespace stripehmm::simd
