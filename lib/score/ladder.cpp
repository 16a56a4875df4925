#include "score/ladder.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

namespace stripehmm::detail {
namespace {

using simd::Arithmetic;

constexpr std::array automatic_rungs = {Arithmetic::scaled_float, Arithmetic::scaled_double,
                                        Arithmetic::extended, Arithmetic::log};
constexpr std::array log_rungs = {Arithmetic::split_log, Arithmetic::log};
constexpr std::array best_rungs = {Arithmetic::best};

// A float sum over more nodes than this could round away a thousandth of a bit.
constexpr std::size_t most_nodes_in_float = 10'000;

bool is_scaled(Arithmetic arithmetic) {
  return arithmetic == Arithmetic::scaled_float || arithmetic == Arithmetic::scaled_double;
}

// The most that one residue in the core can add to a path's error, in bits, or 0 for doubles.
double rounding_per_row(Arithmetic arithmetic) {
  if (arithmetic == Arithmetic::split_log) return 1.3e-6;  // Two log-adds and an emission.
  const bool in_float =
      arithmetic == Arithmetic::scaled_float || arithmetic == Arithmetic::extended;
  return in_float ? 4.3e-7 : 0;  // Five roundings of 2^-24.
}

double greatest(std::span<const double> values) {
  return values.empty() ? 1 : *std::max_element(values.begin(), values.end());
}

// Flanks are kept in double, so float rounding adds up only inside hits. Where a flank is nearly
// free, a hit is taken only if it gains, and an insert that loses a hundredth of a bit a residue
// against the flank does not run on for long. Then the error does not grow with the target.
bool has_short_hits(const Model& model) {
  double flank = 1;
  if (const auto& f = model.fixed_flanks) flank = std::min({f->nn, f->cc, f->ej > 0 ? f->jj : 1});
  for (std::size_t k = 1; k < model.length(); ++k) {
    const double odds = model.insert.empty() ? 1 : greatest(model.insert[k]);
    if (model.transitions[k].ii * odds > 0.99 * flank) return false;
  }
  return flank >= 0.99;
}

}  // namespace

Ladder::Ladder(const Chain& chain)
    : model_(chain.model),
      sums_(chain.sums),
      flanks_off_(chain.model->flanks_off()),
      short_hits_(has_short_hits(*chain.model)),
      nodes_(chain.length()) {
  const double odds =
      std::max(greatest(chain.model->match.values()), greatest(chain.model->insert.values()));
  gain_per_row_ = std::log2(std::max(1.0, odds) * 16 * static_cast<double>(nodes_));
  const auto [least, most] =
      std::minmax_element(chain.log2_entry.begin() + 1, chain.log2_entry.end());
  wing_depth_ = *most - *least;
}

std::span<const Arithmetic> Ladder::rungs(Kernel kernel) const {
  if (!sums_) return best_rungs;
  if (kernel == Kernel::log) return log_rungs;
  return automatic_rungs;
}

bool Ladder::applies(Arithmetic arithmetic, std::size_t length) const {
  if (rounding_per_row(arithmetic) > 0 && nodes_ > most_nodes_in_float) return false;
  // The insert floor is first seen after row 2.
  return !is_scaled(arithmetic) || length > (flanks_off_ ? 2 : 0);
}

// Exponents and whole parts in float are exact up to 2^24. No cell that matters is further from 0
// than the score, plus all that it could still gain.
bool Ladder::exponents_exact(Arithmetic arithmetic, double log2_odds, std::size_t length) const {
  return rounding_per_row(arithmetic) == 0 ||
         std::abs(log2_odds) + static_cast<double>(length + 64) * gain_per_row_ <= 0x1p24;
}

bool Ladder::worth_trying(Arithmetic arithmetic, std::size_t length) const {
  if (!applies(arithmetic, length)) return false;
  if (!is_scaled(arithmetic)) return exponents_exact(arithmetic, 0, length);
  // Cells are held against the wing, and an unrelated sequence climbs most of its depth in the
  // nodes that it covers. Without flanks the first nodes sink as fast as the others climb.
  const double covered = static_cast<double>(length) / static_cast<double>(nodes_);
  const double climb = wing_depth_ * std::min(1.0, covered * (flanks_off_ ? 1.8 : 1));
  return climb < (arithmetic == Arithmetic::scaled_float ? 230 : 2200);
}

bool Ladder::accepts(Arithmetic arithmetic, double log2_odds, std::size_t length) const {
  if (std::isnan(log2_odds)) return false;
  // Only a product with a true zero gives -inf.
  if (rounding_per_row(arithmetic) == 0 || std::isinf(log2_odds)) return true;
  const auto rows = static_cast<double>(length);
  if (!is_scaled(arithmetic) && !exponents_exact(arithmetic, log2_odds, length)) return false;
  if (short_hits_) return true;
  const double bits = log2_odds - model_->log_null(length) / std::numbers::ln2;
  return rows * rounding_per_row(arithmetic) <= 0.0015 + 1.5e-6 * std::abs(bits);
}

}  // namespace stripehmm::detail
