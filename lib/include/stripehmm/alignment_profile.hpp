// An alignment profile: counts by node, raw or normalised, in the bracket format. It is read and
// written, never scored. See docs/alignment.md.
// Each call takes time linear in the nodes, and threads may share what it does not change.
#pragma once

#include <string>
#include <vector>

#include "stripehmm/counts.hpp"
#include "stripehmm/export.hpp"
#include "stripehmm/source.hpp"

namespace stripehmm {

struct STRIPEHMM_API AlignmentProfile {
  /// A node's emissions and the transitions that leave it. N and B are counted on line 0 and C on
  /// line M, whose `insert` holds that flank's emissions. The rest of such groups are fillers.
  struct Line {
    std::vector<double> match, insert;  ///< [K]
    double mm = 0, mi = 0, md = 0, mw = 0, im = 0, ii = 0, dm = 0, dd = 0;
    double nn = 0, nb = 0, bm = 0, bd = 0, bz = 0, cc = 0, ct = 0;
    double zz = 0, zm = 0, ww = 0, we = 0;

    bool operator==(const Line&) const = default;
  };

  /// Which of the optional values and groups the lines have.
  struct Rules {
    bool direct_entry = false, geometric_entry = false;
    bool direct_exit = false, geometric_exit = false;

    bool operator==(const Rules&) const = default;
  };

  Alphabet alphabet = Alphabet::amino;
  Rules rules;
  std::vector<Line> lines;  ///< [0..M]

  /// Throws Error if the lengths, the letters or the rules differ.
  void add(const AlignmentProfile& other);

  /// Scales each group to sum to one. A group with no counts becomes uniform.
  void normalise();

  bool operator==(const AlignmentProfile&) const = default;
};

/// The rules by which `profile` enters and exits in this mode.
STRIPEHMM_API AlignmentProfile::Rules direct_rules(const Profile& profile, const ModeOptions& mode);

/// J is counted as N, whose weights it takes in the bracket format. Throws Error if the counts
/// have no node.
STRIPEHMM_API AlignmentProfile alignment_profile(const Counts& counts,
                                                 const AlignmentProfile::Rules& rules);

/// Reading it back gives the same numbers.
STRIPEHMM_API std::string format_alignment_profile(const AlignmentProfile& profile);

/// A bad file throws Error, naming the file, the line and the cause.
STRIPEHMM_API AlignmentProfile read_alignment_profile(const Source& source);

}  // namespace stripehmm
