// Adds and removes nodes as the counts ask.
#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "stripehmm/counts.hpp"

namespace stripehmm::training {

/// How one sequence meets one end of the model.
struct Overhang {
  double reach = 0;   ///< Its weight, times the probability that its hit comes near that end.
  double length = 0;  ///< The expected number of residues in the flank.
};

struct Overhangs {
  std::vector<Overhang> left, right;

  void add(const Counts& counts, double weight);
  void add(const Overhangs& other);
};

/// For each old node, whether it stays, and how many new ones follow it. Those after node 0 come
/// from the left flank, those after node M from the right, and the others from inserts.
struct Surgery {
  std::vector<bool> kept;          ///< [0..M]
  std::vector<std::size_t> added;  ///< [0..M]

  std::size_t new_length() const;
  bool changes_nothing() const;

  /// The counts on the new nodes. New nodes share the residues of their insert or flank, and
  /// transitions that the surgery cuts start again from no counts.
  Counts apply(const Counts& counts) const;
};

/// `gains` has, for nodes 0 to M, the nats that each gains on sequences it was not made from. Ends
/// that gain nothing are cut off.
Surgery plan_surgery(const Counts& counts, std::span<const double> gains,
                     const Overhangs& overhangs, bool grow);

}  // namespace stripehmm::training
