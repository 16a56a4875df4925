// A profile in a mode: the weights of the one architecture that every algorithm runs on.
#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "stripehmm/alphabet.hpp"
#include "stripehmm/export.hpp"
#include "stripehmm/grid.hpp"
#include "stripehmm/profile.hpp"

namespace stripehmm {

/// `own` is what a bracket or HMMER2 file says, and `local` for a HMMER3 file.
enum class Mode { own, local, glocal, global, swentry };
enum class Hits { single, multi };
enum class ExitRule { constant, aggregate };

/// How a match state emits an ambiguity code: by the background-weighted mean of the letters'
/// scores, as HMMER does, or by the sum of their probabilities.
enum class Ambiguity { mean_score, sum };

struct ModeOptions {
  Mode mode = Mode::own;
  std::optional<Hits> hits;  ///< Default: the mode's.
  /// p, q and the exit rule belong to Mode::swentry. Default: the file's values, else 0.5.
  std::optional<double> swentry, swexit;
  std::optional<ExitRule> exit;
  std::optional<Ambiguity> ambiguity;  ///< Default: `sum` for a bracket profile.

  bool operator==(const ModeOptions&) const = default;
};

/// A score under both of its names. An impossible sequence has -inf in both.
struct Score {
  double log_prob = 0;  ///< ln P(sequence | model), in nats.
  double bits = 0;      ///< log2 of P over the null model's.
};

/// Emissions are odds against `unit`, so algorithms compute the *log odds* of a sequence, and
/// `to_score` puts the units back.
struct STRIPEHMM_API Model {
  Alphabet alphabet = Alphabet::amino;

  Grid<double> match;   ///< [0..M][code]. Row 0 is zero.
  Grid<double> insert;  ///< [0..M][code]; empty when inserts and flanks emit every code at odds 1.
  /// By code, the odds of a flank: 1, or 0 for a code that the background cannot emit.
  std::vector<double> flank;
  /// By code, ln of the background probability; 0 where that probability is 0.
  std::vector<double> log_unit;

  /// [0..M]. Node 0 has the ordinary routes B->M_1 (mm) and B->D_1 (md). Node M is zero: M_M and
  /// D_M reach E with weight 1.
  std::vector<Transitions> transitions;
  /// [0..M]: ln of the direct routes B->M_k and M_k->E. log_exit[M] is -inf.
  std::vector<double> log_entry, log_exit;
  /// Every delete state reaches E with weight 1, as in HMMER3's local mode.
  bool deletes_exit = false;

  Hits hits = Hits::single;
  std::optional<Flanks> fixed_flanks;  ///< Unset: HMMER3's length model.
  std::optional<double> null_loop;     ///< Unset: L / (L + 1).

  /// M, the number of nodes.
  std::size_t length() const { return match.rows() - 1; }
  double insert_odds(std::size_t k, Code code) const {
    return insert.empty() ? 1 : insert[k][code];
  }
  bool flanks_off() const { return fixed_flanks && fixed_flanks->nn == 0 && fixed_flanks->cc == 0; }

  /// The flanks for a target of `target_length` residues.
  Flanks flanks(std::size_t target_length) const;

  /// What is scored of `residues`: all of them, less a final stop where flanks are off.
  Residues scored_part(Residues residues) const;

  /// False if the flanks, and so the null model, cannot emit one of `residues`.
  bool flanks_emit(Residues residues) const;

  /// ln of the null model's length term.
  double log_null(std::size_t target_length) const;

  /// Turns the log odds of `scored_part(residues)`, given as `scored`, into a score. Throws Error
  /// at a code outside the alphabet.
  Score to_score(double log_odds, Residues scored) const;
};

/// Applies a mode, in O(M) time. Throws Error for an invalid profile, a parameter out of range, or
/// an option that the mode has no use for.
STRIPEHMM_API Model configure(const Profile& profile, const ModeOptions& options = {});

}  // namespace stripehmm
