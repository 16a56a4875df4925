#pragma once

#include <cstddef>
#include <vector>

#include "score/chain.hpp"
#include "score/folding.hpp"
#include "score/places.hpp"
#include "score/weight_array.hpp"
#include "simd/score_kernels.hpp"

namespace stripehmm::detail {

enum class Layout { striped, lanes };

/// Builds and owns the tables of one kernel.
class KernelTables {
 public:
  /// `folding` is needed by the scaled arithmetics, and null for the others.
  KernelTables(const Chain& chain, const Folding* folding, simd::Arithmetic arithmetic,
               Layout layout, const simd::ScoreKernels& kernels);

  /// Null if this kernel cannot be trusted with this model.
  const simd::Tables* get() const { return usable_ ? &tables_ : nullptr; }

 private:
  void build_striped(std::size_t V);
  void build_lanes(std::size_t block);
  void set_node(std::size_t k, std::size_t step, std::size_t lane);
  void set_scan(const Places& places);
  double emission_factor(std::size_t k) const;
  std::size_t fields() const { return folding_ ? simd::folded_fields : simd::all_fields; }

  const Chain& chain_;
  const Folding* folding_;
  simd::Arithmetic arithmetic_;
  WeightArray nodes_, match_, insert_, scan_, no_insert_;
  simd::Tables tables_{};
  bool usable_ = false;
};

}  // namespace stripehmm::detail
