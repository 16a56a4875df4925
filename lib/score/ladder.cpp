#include "score/ladder.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace stripehmm::detail {
namespace {

using simd::Arithmetic;

constexpr std::array sum_rungs = {Arithmetic::scaled_float, Arithmetic::scaled_double,
                                  Arithmetic::extended, Arithmetic::log};
constexpr std::array best_rungs = {Arithmetic::best};

// A path takes five float roundings for each residue in the core, each of 2^-24 at most.
constexpr double rounding_bits_per_row = 5 * 0x1p-24 / 0.693;

}  // namespace

Ladder::Ladder(const Chain& chain, bool folded)
    : sums_(chain.sums),
      folded_(folded),
      flanks_off_(chain.model->flanks_off()),
      nodes_(chain.length()) {
  const Model& model = *chain.model;
  double odds = 1, ii = 0;
  for (const double value : model.match.values()) odds = std::max(odds, value);
  for (const double value : model.insert.values()) odds = std::max(odds, value);
  for (const Transitions& t : chain.transitions) ii = std::max(ii, t.ii);
  gain_per_row_ = std::log2(odds * 16 * static_cast<double>(nodes_));

  // Flanks are kept in double, so float rounding adds up only inside hits. Under the length model a
  // flank is nearly free, so a hit is taken only where it gains, and no insert that costs a
  // hundredth of a bit a residue runs on for long.
  short_hits_ = !model.fixed_flanks && model.insert.empty() && ii <= 0.99;

  const auto [least, most] =
      std::minmax_element(chain.log2_entry.begin() + 1, chain.log2_entry.end());
  wing_depth_ = *most - *least;
}

std::span<const Arithmetic> Ladder::rungs(Kernel kernel) const {
  if (!sums_) return best_rungs;
  return std::span(sum_rungs).last(kernel == Kernel::log ? 1 : folded_ ? 4 : 2);
}

bool Ladder::applies(Arithmetic arithmetic, std::size_t length) const {
  // The insert floor is first seen after row 2.
  return arithmetic > Arithmetic::scaled_double || length > (flanks_off_ ? 2 : 0);
}

bool Ladder::worth_trying(Arithmetic arithmetic, std::size_t length) const {
  if (arithmetic > Arithmetic::scaled_double) return true;
  if (!applies(arithmetic, length)) return false;
  // Cells are held against the wing, and an unrelated sequence climbs some two thirds of its depth
  // in the nodes that it covers.
  const double covered = std::min(1.0, static_cast<double>(length) / static_cast<double>(nodes_));
  return wing_depth_ * covered < (arithmetic == Arithmetic::scaled_float ? 240 : 2600);
}

bool Ladder::accepts(Arithmetic arithmetic, double log2_odds, std::size_t length) const {
  if (std::isnan(log2_odds)) return false;
  if (arithmetic != Arithmetic::scaled_float && arithmetic != Arithmetic::extended) return true;
  if (std::isinf(log2_odds)) return true;  // Only a product with a true zero gives that.
  const auto rows = static_cast<double>(length);
  // No cell that matters is further from 0 than the score, plus all that it could still gain.
  if (arithmetic == Arithmetic::extended &&
      std::abs(log2_odds) + (rows + 64) * gain_per_row_ > 0x1p24) {
    return false;
  }
  return short_hits_ ||
         rows * rounding_bits_per_row <= 0.0015 + (flanks_off_ ? 1e-6 * std::abs(log2_odds) : 0);
}

}  // namespace stripehmm::detail
