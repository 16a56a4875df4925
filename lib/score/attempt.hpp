// One try of one kernel. Scoring climbs the ladder with these, and `check` tries each alone.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "score/prepared.hpp"

namespace stripehmm::detail {

/// Such as "float-lanes".
std::string kernel_name(simd::Arithmetic arithmetic, Layout layout);

void sort_by_length(std::span<Pending> sequences);

class Attempt {
 public:
  Attempt(const Direction& direction, simd::Arithmetic arithmetic, Scratch& scratch)
      : direction_(direction), arithmetic_(arithmetic), scratch_(scratch) {}

  bool has(Layout layout) const { return direction_.tables(arithmetic_, layout) != nullptr; }
  bool fits_lanes(Residues scored) const {
    return direction_.ladder.applies_in_lanes(arithmetic_, scored.size());
  }
  std::size_t width() const { return direction_.kernels_of(arithmetic_).width; }

  /// Empty if the answer cannot be trusted. `scored` must have valid codes.
  std::optional<Score> striped(Residues scored);

  /// Up to `width()` sequences that fit lanes, in ascending order of length.
  void lanes(std::span<const Pending> group, std::span<std::optional<Score>> scores);

 private:
  std::optional<Score> judge(double log2_odds, Residues scored);

  const Direction& direction_;
  simd::Arithmetic arithmetic_;
  Scratch& scratch_;
};

}  // namespace stripehmm::detail
