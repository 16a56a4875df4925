// What baseline code and the decoding kernels pass to each other.
//
// A pass is the recurrence of simd/recurrence.hpp over one target, in one direction. Step p reads
// the p-th residue in that direction, and step L + 1, on no residue, completes row L. A pass can
// stop after any step, and a copy of its state is a checkpoint. Rows are striped, with node k at
// place k; Backward's are kept with their order, vectors and lanes reversed, so that Forward reads
// them as one rising stream.
#pragma once

#include <cstddef>
#include <cstdint>

#include "simd/score_kernels.hpp"
#include "stripehmm/decode.hpp"

namespace stripehmm::simd {

/// The special states after a step. Scaled values have been divided by 2^shift since row 0.
template <class Number>
struct RowRecord {
  Number n, b, e, j, c;
  std::int64_t shift;
};

/// Scaled rows start with the first as B, and never let B fall under the second.
/// simd/decode_rows.hpp has the reasons.
inline constexpr double decode_start = 0x1p-40, least_decode_floor = 0x1p-440;

struct Pass {
  Tables tables;
  Target target;
  double ceiling;           ///< Scaled: a row is scaled down when its E passes this.
  const float* cell_units;  ///< Scaled: [q][M, I][z], the units of Forward times Backward.
  void* state;              ///< `PassKernels::state_bytes`, then 2 Q values.
  void* records;            ///< [0..L+1] of RowRecord.
};

/// What each step of a pass leaves in memory, for each vector.
enum class Keep {
  nothing,
  last_row,           ///< M, I and D of the row before the step.
  backward_last_row,  ///< The same, reversed.
  backward_cells,     ///< M and I before they emit, reversed, times `Pass::cell_units`.
};

/// Forward, against a Backward pass that has run to its end.
struct Pair {
  Pass forward, backward;
  double log2_odds;                ///< The whole, which posteriors are shares of.
  const ResiduePosterior* silent;  ///< [0..L]: the silent paths' part, or null.
  ResiduePosterior* residues;      ///< [0..L]: the result.
  double later_hits;               ///< Grows by the expected count of J->B.
  double doubt;                    ///< Grows by a bound on the share of the paths that are wrong.
};

/// Residues first to last. Backward's rows for them start at `cells`.
struct Block {
  std::size_t first, last;
  std::byte* cells;
  std::size_t row_bytes;
};

/// Optimal accuracy's weights at a node: 0 for a route that is open, and -inf for one that is not.
/// `open_entry` and `open_exit` belong to M_(k+1).
enum Gate : std::size_t {
  open_mm,
  open_mi,
  open_md,
  open_im,
  open_ii,
  open_dm,
  open_dd,
  open_entry,
  open_exit,
  gate_count
};

/// The lowest bits of the posteriors at node k in row i tell where three cells came from.
enum Choice : std::uint32_t {
  // In the match posterior, for M_(k+1) in row i. The highest that is set counts, and none means M.
  match_from_insert = 1,
  match_from_deletion = 2,
  match_from_begin = 4,
  // In the insert posterior, for I_k in row i and D_(k+1) in row i - 1.
  insert_from_insert = 1,
  deletion_from_deletion = 2,
  // There too: M_k in row i - 1 is as good as that row's E.
  match_ends = 4,
  choice_bits = 7,
};

/// Optimal accuracy's choices outside the core, in one row.
struct FlankChoices {
  bool c_from_end, j_from_end, b_from_n;
};

struct Accuracy {
  const float*
      gates;  ///< [Gate][q][z], then [z] for each lane's delete run: from its first M, and through.
  bool all_open;  ///< Only the exits need their gates.
  /// [4 + 3 Q] vectors. After the first four come the last row, [q][M, I][z], and the match
  /// posteriors summed over the rows, [q][z].
  float* state;
  FlankChoices* choices;  ///< [0..L]
};

/// Sums for node k. `first_match` and `last_match` belong to M_(k+1). M->I is as many as I->M.
enum Sum : std::size_t {
  sum_mm,
  sum_md,
  sum_im,
  sum_ii,
  sum_dm,
  sum_dd,
  first_match,
  last_match,
  sum_count
};

/// The kernels of one arithmetic.
struct PassKernels {
  std::size_t state_bytes, value_bytes, record_bytes;

  void (*start)(const Pass&);
  /// Steps `done` + 1 to `last`.
  void (*run)(const Pass&, std::size_t done, std::size_t last, Keep, void* cells);
  /// After step L. NaN for a scaled pass that has overflowed.
  double (*log2_odds)(const Pass&);

  // Viterbi's arithmetic has none of the rest.

  /// All steps of two passes that have started, side by side.
  void (*run_both)(const Pair&);
  /// The posteriors of the residues, once both passes have ended.
  void (*flanks)(Pair&);
  /// Runs Forward over Keep::backward_cells, and puts in their place the posteriors of M and I as
  /// floats, [q][M, I][z]. With an `Accuracy`, they have its choices in their lowest bits.
  void (*posteriors)(Pair&, const Block&, const Accuracy*);
  /// Runs Forward over Keep::backward_last_row, and adds to `sums`: [q][Sum][z], then for each code
  /// the emissions [q][M_(k+1), I_k][z]. Scaled sums are in the units of their two factors, and
  /// have no transition weight. Their speed is that of the stores, so they leave out mm, ii and dm,
  /// each of which is what the others leave of its state's count.
  void (*counts)(Pair&, const Block&, float* sums);
};

struct DecodeKernels {
  /// By arithmetic, and by whether inserts are scored. Some are null.
  PassKernels of[arithmetic_count][2];
  /// Adds `weight` times `vectors` vectors of `sums` to `totals`, and clears them.
  void (*move_sums)(float* sums, double* totals, std::size_t vectors, double weight);
};

template <Isa>
const DecodeKernels& decode_kernels();

}  // namespace stripehmm::simd
