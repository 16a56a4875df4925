// Posterior decoding, and the options that every call built on Forward and Backward shares.
//
// These calls take O(M L) time. Threads may share the profile, each with its own workspace. They
// throw Error at a code outside the model's alphabet, and if the machine has too little memory.
// Residues are numbered i = 1..L, where L is the length of `Model::scored_part`. An impossible
// sequence has a `log_odds` of -inf and posteriors of zero. `Model::to_score` turns log odds into
// bits.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "stripehmm/alphabet.hpp"
#include "stripehmm/export.hpp"
#include "stripehmm/grid.hpp"
#include "stripehmm/score.hpp"

namespace stripehmm {

struct DecodeOptions {
  Kernel kernel = Kernel::automatic;
  /// Sets the length model, for a part of a longer target.
  std::optional<std::size_t> target_length;
  /// A matrix larger than this is kept as checkpoints, in O(M sqrt(L)) memory, and its rows are
  /// computed again when needed. The reference always keeps whole matrices.
  std::size_t matrix_bytes = std::size_t{24} << 20;
};

/// The posteriors of one residue that need no node.
struct ResiduePosterior {
  float n = 0, j = 0, c = 0;  ///< That this flank emits it.
  float begin = 0, end = 0;   ///< That it is the first residue of a hit, and the last.

  /// That a match or insert state emits it.
  float inside() const { return 1 - (n + j + c); }
};

struct HitPosteriors {
  double log_odds = 0;                     ///< Forward's, in nats.
  std::vector<ResiduePosterior> residues;  ///< [0..L]. Entry 0 is zero.
};

/// Where hits begin and end, in O(M + L) memory.
STRIPEHMM_API HitPosteriors hit_posteriors(const PreparedProfile& profile, Residues residues,
                                           Workspace& workspace, const DecodeOptions& options = {});

/// Gets, for k = 0..M, the probability that M_k emits residue i, and that I_k does.
using PosteriorRow =
    std::function<void(std::size_t i, std::span<const float> match, std::span<const float> insert)>;

/// Hands over the rows i = 1..L in order, without keeping them; none for an impossible sequence.
/// `take` must not use `workspace`.
STRIPEHMM_API HitPosteriors visit_posteriors(const PreparedProfile& profile, Residues residues,
                                             const PosteriorRow& take, Workspace& workspace,
                                             const DecodeOptions& options = {});

struct Posteriors : HitPosteriors {
  /// [0..L][0..M]: that M_k, or I_k, emits residue i. Row 0 and column 0 are zero.
  Grid<float> match, insert;
};

/// The probability of every state for every residue. The result takes O(M L) memory. For sums over
/// the residues, and for entries and exits by node, `expected_counts` is faster.
STRIPEHMM_API Posteriors posteriors(const PreparedProfile& profile, Residues residues,
                                    Workspace& workspace, const DecodeOptions& options = {});

}  // namespace stripehmm
