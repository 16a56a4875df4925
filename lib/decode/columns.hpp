// Forward and Backward by columns, for score coefficients. No wing is retracted here: column 0 is
// B, as node 0's match state. With A_k(i) for M_k's Forward value before it emits x_i,
//
//   P = (paths that left before node k) + (paths that enter after it)
//       + sum_i D_k(i) bD_k(i) + sum_i A_k(i) e_k(x_i) bM_k(i)
//
// where bM and bD are Backward's. These depend only on the nodes after k, and A and D only on those
// before it.
#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <span>

#include "stripehmm/model.hpp"

namespace stripehmm::decode {

/// A sequence's odds as a function of one node's emission odds r, which are by code:
/// exp(log_unit) (constant + sum_x by_code[x] r[x]).
struct NodeTerms {
  double log_unit = 0;
  double constant = 0;
  double whole = 0;  ///< The bracket, under the node's present odds.
  std::array<double, code_count(Alphabet::amino)> by_code{};
};

/// The columns of a few sequences that move from node to node together.
class ColumnGroup {
 public:
  virtual ~ColumnGroup() = default;

  /// Gives node k - 1 the emission odds `previous` (none for k = 1), and fills in node k's terms
  /// for each sequence. k must rise from 1, one at a time.
  virtual void move_to(std::size_t k, std::span<const double> previous,
                       std::span<NodeTerms> terms) = 0;
};

/// One sequence, in scalar log space, with all of its Backward columns.
std::unique_ptr<ColumnGroup> reference_columns(const Model& model, Residues scored);

}  // namespace stripehmm::decode
