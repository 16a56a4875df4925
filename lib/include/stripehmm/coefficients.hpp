// Position-specific score coefficients. With the rest of a single-hit model fixed, P(sequence) is
// linear in the emissions of one node:
//   P = exp(log_scale) (c_0 + sum over letters a of c_a e_k(a)).
// An ambiguity code is the sum of its letters here, as under Ambiguity::sum.
#pragma once

#include <cstddef>
#include <memory>
#include <span>
#include <vector>

#include "stripehmm/decode.hpp"
#include "stripehmm/export.hpp"
#include "stripehmm/grid.hpp"

namespace stripehmm {

/// The coefficients of one node, for each of several sequences. They are scaled so that the bracket
/// is 1 under the node's present emissions: `log_scale` is then ln P, and c_a e_k(a) is an expected
/// count. A sequence that is impossible at present has -inf and zeros. Where e_k(a) is 0, a c_a
/// past 2^900 may be given as less.
struct Coefficients {
  std::vector<double> log_scale;  ///< [sequence]
  std::vector<double> constant;   ///< [sequence]: c_0, from the paths that avoid M_k.
  Grid<double> letters;           ///< [sequence][K]: c_a.
};

struct SweepOptions {
  /// Kernel::log is Kernel::automatic here, whose safest arithmetic gives every value an exponent.
  Kernel kernel = Kernel::automatic;
  std::size_t threads = 1;  ///< Results do not depend on it.
  /// Backward columns past this size are kept as checkpoints, in O(sqrt(M)) memory a residue.
  std::size_t matrix_bytes = std::size_t{4} << 20;
  /// If set, it lends its memory, which saves time over many sweeps. It must outlive the sweep, and
  /// serve no other call until then.
  Workspace* workspace = nullptr;
};

/// Visits nodes 1 to M in turn. Each node's coefficients see the emissions given for the nodes
/// before it. The whole sweep takes O(M L) time for each sequence.
class STRIPEHMM_API NodeSweep {
 public:
  /// Throws Error for a multi-hit model or a code outside its alphabet. The residues must outlive
  /// the sweep.
  NodeSweep(const PreparedProfile& profile, std::span<const Residues> sequences,
            const SweepOptions& options = {});
  NodeSweep(NodeSweep&&) noexcept;
  NodeSweep& operator=(NodeSweep&&) noexcept;
  ~NodeSweep();

  /// k. It is M + 1 once the sweep is done.
  std::size_t node() const;
  bool done() const;

  /// Of node k. Valid until `advance`.
  const Coefficients& coefficients() const;

  /// Gives node k these K emission probabilities, or leaves its own if there are none, and moves to
  /// the next node. Throws Error once the sweep is done.
  void advance(std::span<const double> emissions = {});

 private:
  class Columns;
  std::unique_ptr<Columns> columns_;
};

}  // namespace stripehmm
