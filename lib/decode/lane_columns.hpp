// Score coefficients on the vector kernels, with one sequence to a lane.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "decode/columns.hpp"
#include "score/prepared.hpp"
#include "simd/column_kernels.hpp"

namespace stripehmm::decode {

/// What all the groups of one sweep share.
struct ColumnTables {
  /// `swept` has the emissions of the sweep, and is otherwise the prepared model.
  ColumnTables(const detail::Prepared& prepared, const Model& swept);

  /// Whether the kernels can take this sequence.
  bool suit(Residues scored) const;

  /// Gives the next node of Forward these emission odds, or none for node 0.
  void add_node(std::span<const double> match);

  const Model& model;
  const simd::ColumnArithmetics& kernels;
  std::size_t V, lookup_block;
  std::vector<simd::ColumnWeights> weights;     ///< [0..M]
  std::vector<simd::ColumnOdds> backward_odds;  ///< [0..M]
  std::vector<simd::ColumnOdds> forward_odds;   ///< From node 0, as far as the sweep has come.
  bool plain_is_safe;  ///< The model, and all odds so far, suit plain doubles.

 private:
  simd::ColumnOdds odds(std::span<const double> match, std::size_t insert_node);
};

/// The bytes of one column of a group whose longest sequence has this length.
inline std::size_t column_bytes(const ColumnTables& tables, std::size_t length) {
  return 16 * tables.V * (length + 1);
}

/// The memory of all groups. Each has its own part of every column, so that a visit to one node
/// runs through memory in order.
struct ColumnMemory {
  /// Backward's columns are kept `block` at a time, and computed again from checkpoints.
  static std::size_t columns(std::size_t M, std::size_t block) {
    return 1 + block + (M - 1) / block;
  }

  std::byte* first;    ///< Of this group, in the first column.
  std::size_t stride;  ///< From one column to the next.
  std::size_t block;
};

/// Up to V sequences.
std::unique_ptr<ColumnGroup> lane_columns(const ColumnTables& tables,
                                          std::span<const Residues> scored, ColumnMemory memory);

}  // namespace stripehmm::decode
