// The integer filters' kernels, as baseline code sees them. Tables are aligned and striped: with Q
// vectors in a row, node k is in vector (k - 1) % Q, lane (k - 1) / Q.
#pragma once

#include <cstddef>
#include <cstdint>

#include "stripehmm/isa.hpp"

namespace stripehmm::simd {

/// An SSV cell holds its score plus this, so that signed saturation stops it at a score of 0.
inline constexpr std::int8_t ssv_zero = -128;

inline constexpr int msv_base = 190;     ///< N, in thirds of a bit.
inline constexpr int msv_exit_cost = 3;  ///< E->J and E->C.

inline constexpr int viterbi_base = 12000;     ///< N, in 500ths of a bit.
inline constexpr int viterbi_exit_cost = 500;  ///< E->J and E->C.
inline constexpr std::int16_t viterbi_zero = -32768;
inline constexpr std::int16_t viterbi_overflow = 32767;

struct SsvTarget {
  const std::uint8_t* residues;
  std::size_t length;
  std::uint8_t move_cost;
};

/// As many nodes as fit in the registers, from any number of profiles, against many targets.
struct SsvStrip {
  std::size_t vectors;        ///< Q.
  const std::int8_t* scores;  ///< [code][Q][V]
  /// [V]: a lane is of no interest up to this cell value, plus the target's move cost, and at most
  /// up to `ceiling`.
  const std::int8_t* limits;
  std::int8_t ceiling;

  const SsvTarget* targets;
  std::size_t target_count;
  /// The last cell of the strip before, and of this one: a byte for each row of each target, at
  /// falling addresses from these. A vector's width of padding lies below each.
  const std::int8_t* carry_in;
  std::int8_t* carry_out;
  std::size_t carry_step;  ///< 1, or 0 for a lone strip, which then keeps to one aligned vector.

  /// Filled for each target with a lane of interest: its index, and each lane's best score.
  std::uint32_t* found;
  std::uint8_t* best;  ///< [found][V]
};

struct MsvProblem {
  std::size_t vectors;
  const std::uint8_t* costs;  ///< [code][Q][V]
  int offset;                 ///< What the costs are counted down from.
  int entry_cost;             ///< From N or J to a match state.
  const std::uint8_t* residues;
  std::size_t length;
  std::uint8_t* row;  ///< [Q][V] of scratch.
};

/// The vectors that `ViterbiProblem::transitions` holds for each q. `vit_mim` is mi + im, and
/// `vit_carry` leads from the lane's first delete state through this node's to the next match.
enum ViterbiWeight {
  vit_entry,
  vit_mm,
  vit_mim,
  vit_ii,
  vit_md,
  vit_dm,
  vit_dd,
  vit_carry,
  vit_weights
};

struct ViterbiTarget {
  const std::uint8_t* residues;
  std::size_t length;
  int move;         ///< N->B and J->B.
  int largest_end;  ///< The result: the largest E of any row.
};

struct ViterbiProblem {
  std::size_t vectors;
  const std::int16_t* scores;       ///< [code][Q][V]
  const std::int16_t* transitions;  ///< [Q][vit_weights][V], each leaving its node but the entry.
  /// [V]: the most by which a path from the lane's first delete state can beat a fresh entry.
  const std::int16_t* deletion_gain;
  const std::int16_t* lane_dd;  ///< [V]: the sum of dd over the lane.
  /// Two at once share each weight's load, and fill each other's waits. Either may be empty.
  ViterbiTarget* targets;
  std::int16_t* rows;  ///< [2][Q][2][V] of scratch.
};

struct FilterKernels {
  std::size_t vector_bytes;
  std::size_t max_ssv_vectors;
  std::size_t (*ssv)(const SsvStrip&);  ///< Returns how many targets it found.
  /// Returns the largest E of any row, and stops at the first that overflows.
  int (*msv)(const MsvProblem&);
  void (*viterbi)(const ViterbiProblem&);
};

template <Isa>
const FilterKernels& filter_kernels();

}  // namespace stripehmm::simd
