// The silent paths N .. B, D_1 .. D_M, E, C .. of a single-hit model. They are in no cell of a
// matrix, so each kind of decoding works on the other paths and takes these in afterwards. They
// differ only in their split: the number of residues that N emits.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "decode/target.hpp"
#include "stripehmm/path.hpp"

namespace stripehmm::decode {

class SilentPaths {
 public:
  explicit SilentPaths(const Target& target);

  /// Of all splits together.
  double log_odds() const { return log_odds_; }
  /// Of one split.
  double log_odds(std::size_t split) const;

  /// Their share of a sequence's whole odds, or 0 where no float posterior could show it.
  double share_of(double whole_log_odds) const;

  /// Adds their part to the flank posteriors, [0..L].
  void add_posteriors(double whole_log_odds, std::span<ResiduePosterior> residues) const;

  ViterbiPath best() const;

  /// The split at which the cumulative share first exceeds `uniform`.
  Path draw(double uniform) const;

  /// Puts the most accurate of them in place of `best`, if it is more accurate.
  void improve(std::span<const ResiduePosterior> residues, AccuratePath& best) const;

 private:
  Path path(std::size_t split) const;

  const Target& target_;
  double log_core_;  ///< All but the loops.
  double log_nn_ = 0, log_cc_ = 0;
  double log_odds_;
};

}  // namespace stripehmm::decode
