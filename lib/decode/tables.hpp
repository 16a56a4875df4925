// What decoding adds to a prepared profile. Each part is built by the first call that needs it.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "decode/choosers.hpp"
#include "decode/routes.hpp"
#include "score/prepared.hpp"
#include "simd/decode_kernels.hpp"

namespace stripehmm::decode {

using detail::Places;

/// The units of the scaled kernels' products, in Forward's exit unit.
struct ScaledUnits {
  ScaledUnits(const detail::Prepared& prepared, const Places& places);

  /// Node k's: one for each simd::Sum, then those of the emissions of M_(k+1) and I_k.
  using Sums = std::array<double, simd::sum_count + 2>;

  bool usable = true;  ///< No unit is so far from 1 that a float product could leave its range.
  detail::AlignedBuffer cells;  ///< simd::Pass::cell_units.
  std::vector<Sums> sums;       ///< [0..M-1]
};

/// simd::Accuracy's tables.
struct Gates {
  Gates(const Model& model, const Routes& routes, const Places& places);

  detail::AlignedBuffer memory;
  bool all_open = true;
  /// The nodes whose match state has an exit, in the order in which they win ties.
  std::vector<std::uint32_t> exits;
};

class Tables {
 public:
  explicit Tables(const detail::Prepared& source);

  const ScaledUnits& units() const {
    return units_.get([&] { return ScaledUnits(prepared, places); });
  }
  const Gates& gates() const {
    return gates_.get([&] { return Gates(prepared.model, routes, places); });
  }

  /// The weights for a traceback through this arithmetic's rows.
  const std::vector<NodeWeights>& weights(simd::Arithmetic arithmetic) const;

  /// simd::Pass::ceiling, or 0 if the model's exit weights lie too far apart to have one.
  double ceiling(const detail::Direction& direction) const;

  const detail::Prepared& prepared;
  const simd::DecodeKernels& kernels;
  const Routes routes;
  const Places places;

 private:
  detail::Once<ScaledUnits> units_;
  detail::Once<Gates> gates_;
  std::array<detail::Once<std::vector<NodeWeights>>, simd::arithmetic_count> weights_;
  std::array<detail::Once<double>, 2> ceilings_;
};

}  // namespace stripehmm::decode
