// The maximisation step of Baum-Welch: each free distribution becomes its counts and pseudocounts,
// normalised. A direct route is a choice of its own, made before the ordinary ones. That changes no
// update, and lets it be tied, fixed, or shared by nodes that share nothing else.
#pragma once

#include <cstddef>
#include <span>

#include "stripehmm/baum_welch.hpp"
#include "train/fixed.hpp"
#include "train/mixture.hpp"

namespace stripehmm::training {

class Updater {
 public:
  /// Ties the start, if asked, and makes its free distributions sum to one. Otherwise a file's
  /// rounding could be worth more than the first update.
  Updater(Profile& start, Mode mode, const BaumWelchOptions& options);

  /// Everything but the match emissions.
  void update_shared(Profile& profile, const Counts& counts) const;

  /// The match emissions of node k.
  void update_node(Profile& profile, std::size_t k, std::span<const double> counts) const;

  double log_prior(Profile profile) const;

 private:
  void tie(Profile& start);

  template <class Visit>
  void each_shared(Profile& profile, const Counts& counts, Visit visit) const;

  Prior prior_;
  Mixture mixture_;
  FreeGroups free_;
  bool tied_;
};

}  // namespace stripehmm::training
