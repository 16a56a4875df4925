// Expected counts: how often the paths of a sequence use each parameter, on average. See decode.hpp
// for what these calls have in common.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "stripehmm/decode.hpp"
#include "stripehmm/export.hpp"
#include "stripehmm/grid.hpp"
#include "stripehmm/profile.hpp"

namespace stripehmm {

/// Counts by node. An ambiguity code is split among its letters by their shares of the state's
/// emissions, and a stop is never counted as an emission.
struct STRIPEHMM_API Counts {
  Counts() = default;
  /// All zero, for M = `length`.
  Counts(Alphabet alphabet, std::size_t length);

  Alphabet alphabet = Alphabet::amino;
  Grid<double> match;   ///< [0..M][K]. Row 0 is zero.
  Grid<double> insert;  ///< [0..M][K]. Rows 0 and M are zero.
  /// [K]: what each flank emits.
  std::vector<double> n_emissions, j_emissions, c_emissions;
  /// [0..M], with the wings and the silent path counted as the deletions that they are. Node 0 has
  /// B->M_1 (mm) and B->D_1 (md). Node M is zero, since M_M->E and D_M->E are not parameters.
  std::vector<Transitions> transitions;
  /// [0..M]: direct entry into M_k, and direct exit from node k < M.
  std::vector<double> entry, exit;
  /// [0..M]: M_k is a hit's first match, or its last, and the route between it and B, or E, is the
  /// ordinary one. These routes are in `transitions` too.
  std::vector<double> wing_entry, wing_exit;
  Flanks flanks{.nb = 0, .ec = 0, .jb = 0, .ct = 0};

  /// M, the number of nodes.
  std::size_t length() const { return match.empty() ? 0 : match.rows() - 1; }

  /// Adds `weight` times `other`. Throws Error if their shapes differ.
  void add(const Counts& other, double weight = 1);

  bool operator==(const Counts&) const = default;
};

/// The counts of the parameters that the nodes of a bracket profile share.
struct PooledCounts {
  Transitions transitions;        ///< Over nodes 1 to M-1.
  double bm = 0, bd = 0, bz = 0;  ///< A direct entry counts once for B->Z, and for Z->M.
  double mw = 0;                  ///< A direct exit counts once for M->W, and for W->E.
  double zz = 0, ww = 0;          ///< The loops that the geometric rules would take.
  Flanks flanks;
  std::vector<double> insert;  ///< [K]: inserts and flanks together.
};

STRIPEHMM_API PooledCounts pool(const Counts& counts);

/// The counts of one sequence.
STRIPEHMM_API Counts expected_counts(const PreparedProfile& profile, Residues residues,
                                     Workspace& workspace, const DecodeOptions& options = {});

/// Adds the counts of `sequences[n]`, times `weights[n]`, to `counts`, and returns each sequence's
/// Forward score. No weights means 1 for all, and an impossible sequence adds nothing. A call has a
/// fixed cost of O(M K), so give it a dozen sequences or more. Throws Error if the sizes differ.
STRIPEHMM_API std::vector<Score> add_counts(const PreparedProfile& profile,
                                            std::span<const Residues> sequences,
                                            std::span<const double> weights, Counts& counts,
                                            Workspace& workspace,
                                            const DecodeOptions& options = {});

}  // namespace stripehmm
