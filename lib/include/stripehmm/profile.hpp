// A profile as its file gives it: probabilities, with no mode applied. See docs/model.md.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "stripehmm/alphabet.hpp"
#include "stripehmm/export.hpp"
#include "stripehmm/grid.hpp"

namespace stripehmm {

/// The seven transitions that leave a node. At node 0, mm, mi and md leave B.
struct Transitions {
  double mm = 0, mi = 0, md = 0, im = 0, ii = 0, dm = 0, dd = 0;

  bool operator==(const Transitions&) const = default;
};

/// The weights of the states outside the core.
struct Flanks {
  double nn = 0, nb = 1;
  double ec = 1, ej = 0;
  double jj = 0, jb = 1;
  double cc = 0, ct = 1;

  bool operator==(const Flanks&) const = default;
};

/// The first line of a bracket file: what all nodes share. A state's self-loop and its way out
/// sum to one, so N, C, Z and W give only the loop.
struct BracketParameters {
  Transitions transitions;     ///< mm + mi + md + mw = 1.
  double bm = 1, bd = 0;       ///< bm + bd + bz = 1.
  std::optional<double> bz;    ///< B->Z: direct entry, uniform unless `zz` is set.
  std::optional<double> zz;    ///< Z->Z: makes entry geometric.
  std::optional<double> mw;    ///< M->W: direct exit, constant unless `ww` is set.
  std::optional<double> ww;    ///< W->W: makes exit geometric.
  double nn = 0, cc = 0;       ///< Flanks are off when both are 0.
  std::vector<double> insert;  ///< `I:`, the K emissions of inserts, flanks and the null model.

  bool operator==(const BracketParameters&) const = default;
};

/// What only a HMMER2 file's own mode uses, decoded and normalised as HMMER2 reads it.
struct Hmmer2Parameters {
  std::vector<Transitions> transitions;  ///< [0..M]. Node 0 has mm = b_1 and md = d0.
  std::vector<double> entry;             ///< [0..M]: b_k for k >= 2, else 0.
  std::vector<double> exit;              ///< [0..M]: z_k for 1 <= k < M, else 0.
  Grid<double> insert;                   ///< [0..M][K]. Rows 1 to M-1 are used.
  std::vector<double> background;        ///< NULE.
  double null_loop = 0;                  ///< p1, from NULT.
  Flanks flanks;                         ///< XT.

  bool operator==(const Hmmer2Parameters&) const = default;
};

/// A pair of score thresholds, in bits.
struct Cutoff {
  double sequence = 0, domain = 0;

  bool operator==(const Cutoff&) const = default;
};

/// Where the bit scores of random sequences lie (mu or tau), and the slope of their tail.
struct ScoreDistribution {
  double location = 0, lambda = 0;

  bool operator==(const ScoreDistribution&) const = default;
};

/// The three STATS LOCAL lines.
struct Calibration {
  ScoreDistribution msv, viterbi, forward;

  bool operator==(const Calibration&) const = default;
};

/// What a file says of a profile that no score depends on. Empty text means absent.
struct Annotation {
  std::string accession, description, date;
  std::vector<std::string> commands;
  /// Header lines of a HMMER3 file that have no meaning here, such as Pfam's BM and SM.
  std::vector<std::string> other_lines;
  std::optional<std::uint64_t> sequence_count, checksum, max_length;
  std::optional<double> effective_sequence_count;
  std::optional<Cutoff> gathering, trusted, noise;
  /// Columns by node: M entries, the first for node 1.
  std::string consensus, reference, mask, structure;
  std::vector<std::uint64_t> map;

  bool operator==(const Annotation&) const = default;
};

struct Profile {
  std::string name;
  Alphabet alphabet = Alphabet::amino;
  /// [0..M][K]. Row 0 is unused.
  Grid<double> match;
  /// [0..M], as HMMER3 reads them. Empty in a bracket profile.
  std::vector<Transitions> transitions;
  /// [0..M][K]. A HMMER3 file's insert rows, kept for writing and never scored; or empty.
  Grid<double> insert;
  /// The K values of the COMPO line, or empty.
  std::vector<double> composition;
  /// p and q from the SWENTRY and SWEXIT lines of a HMMER3 file.
  std::optional<double> swentry, swexit;
  /// The parameters of the file's own mode. A HMMER3 profile has none.
  std::variant<std::monostate, BracketParameters, Hmmer2Parameters> own;
  std::optional<Calibration> calibration;
  Annotation annotation;

  /// M, the number of nodes.
  std::size_t length() const { return match.empty() ? 0 : match.rows() - 1; }

  bool operator==(const Profile&) const = default;
};

/// Throws Error unless the tables have the sizes above and hold probabilities.
STRIPEHMM_API void validate(const Profile& profile);

/// The transitions of nodes 0 to M as a named mode sees them: for a bracket profile, the shared
/// ones with the direct routes taken away and the rest renormalised.
STRIPEHMM_API std::vector<Transitions> ordinary_transitions(const Profile& profile);

/// For nodes 0 to M, the probability that a path through the whole core uses the match state.
STRIPEHMM_API std::vector<double> match_occupancy(std::span<const Transitions> transitions);

}  // namespace stripehmm
