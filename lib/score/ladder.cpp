#include "score/ladder.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <numeric>

#include "score/arithmetic.hpp"

namespace stripehmm::detail {
namespace {

using simd::Arithmetic;

constexpr std::array automatic_rungs = {Arithmetic::scaled_float, Arithmetic::scaled_double,
                                        Arithmetic::extended, Arithmetic::extended_double};
constexpr std::array log_rungs = {Arithmetic::split_log, Arithmetic::log};
constexpr std::array best_rungs = {Arithmetic::best};

// Nine tenths of the tolerance: so many bits, plus a share of the score.
constexpr double allowed_bits = 0.0018, allowed_share = 1.8e-6;

constexpr double float_rounding_bits = 0x1p-24 / std::numbers::ln2;

// Each lane sums its nodes into E. A longer sum of floats could round away a thousandth of a bit.
constexpr std::size_t longest_float_sum = 10'000;

// Past this, a target is likely to have more hits than float can be trusted with.
constexpr std::size_t longest_try_in_float = 1'000'000;

double real(std::size_t count) { return static_cast<double>(count); }

// The most that one residue in the core adds to a path's error, in bits, or 0 for doubles.
double rounding_per_row(Arithmetic arithmetic) {
  if (arithmetic == Arithmetic::split_log) return 1.2e-6;  // Two log-adds and an emission.
  return has_floats(arithmetic) ? 5 * float_rounding_bits : 0;
}

// std::reduce may regroup, so its comparisons need not wait for each other.
double greatest(std::span<const double> values) {
  if (values.empty()) return 1;
  return std::reduce(values.begin(), values.end(), values.front(),
                     [](double a, double b) { return std::max(a, b); });
}

// A run of deletions takes roundings and no residues. Real profiles expect runs of 6 at most, and
// each costs a path more than a residue gains. Cheaper runs are charged in proportion.
double row_steps(const Model& model) {
  double run = 0, longest = 0;
  for (const Transitions& t : model.transitions) {
    run = 1 + run * t.dd;
    longest = std::max(longest, run);
  }
  return std::max(1.0, longest / 8);
}

// Where flanks are nearly free, a hit is taken only if it gains. It is allowed every match, an
// insert of the expected length at every node, and a further 64 bits' worth of the cheapest insert.
std::optional<double> hit_length(const Model& model) {
  double flank = 1;
  if (const auto& f = model.fixed_flanks) flank = std::min({f->nn, f->cc, f->ej > 0 ? f->jj : 1});
  if (flank < 0.99) return std::nullopt;
  double length = 1, cheapest = 0;
  for (std::size_t k = 1; k < model.length(); ++k) {
    const double odds = model.insert.empty() ? 1 : greatest(model.insert[k]);
    const double loop = model.transitions[k].ii * odds / flank;
    if (loop >= 1) return std::nullopt;
    length += 1 + 1 / (1 - loop);
    cheapest = std::max(cheapest, loop);
  }
  return length - 64 / std::log2(cheapest);
}

}  // namespace

Ladder::Ladder(const Chain& chain, std::size_t lanes)
    : model_(chain.model),
      nodes_in_lane_(chain.length() / lanes),
      sums_(chain.sums),
      emission_gain_(std::log2(
          std::max({2.0, greatest(model_->match.values()), greatest(model_->insert.values())}))),
      row_gain_(emission_gain_ + std::log2(16 * real(chain.length()))),
      row_steps_(row_steps(*model_)),
      hit_length_(hit_length(*model_)) {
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
  if (has_floats(arithmetic) && nodes_in_lane_ > longest_float_sum) return false;
  // The insert floor is first seen after row 2.
  return !is_scaled(arithmetic) || length > (model_->flanks_off() ? 2 : 0);
}

bool Ladder::applies_in_lanes(Arithmetic arithmetic, std::size_t length) const {
  if (has_floats(arithmetic)) return model_->length() <= longest_float_sum;
  // A log is rounded in proportion to its size. What a path's emissions lose, they either gain
  // back or take from the score, whose share covers it.
  const double per_row = is_scaled(arithmetic) ? float_rounding_bits : 0x1p-23 * emission_gain_;
  return real(length) * per_row <= allowed_bits;
}

bool Ladder::worth_trying(Arithmetic arithmetic, std::size_t length) const {
  if (!applies(arithmetic, length)) return false;
  if (!is_scaled(arithmetic)) return !has_floats(arithmetic) || exponents_exact(0, length);
  const bool in_float = arithmetic == Arithmetic::scaled_float;
  // Only a member of the family scores enough to widen the tolerance.
  const bool may_be_member = length <= 2 * model_->length();
  if (in_float && !may_be_member &&
      (length > longest_try_in_float || !rounding_fits(arithmetic, 1, length))) {
    return false;
  }
  // Cells are held against the wing, and an unrelated sequence climbs most of its depth in the
  // nodes that it covers. Without flanks the first nodes sink as fast as the others climb.
  const double covered = real(length) / real(model_->length()) * (model_->flanks_off() ? 1.8 : 1);
  return wing_depth_ * std::min(1.0, covered) < (in_float ? 230 : 2200);
}

bool Ladder::accepts(Arithmetic arithmetic, double log2_odds, std::size_t length,
                     std::optional<double> expected_core) const {
  if (std::isnan(log2_odds)) return false;
  // Only a product with a true zero gives -inf.
  if (!has_floats(arithmetic) || std::isinf(log2_odds)) return true;
  if (!is_scaled(arithmetic) && !exponents_exact(log2_odds, length)) return false;
  if (real(length) * row_steps_ * rounding_per_row(arithmetic) <= allowed_bits) return true;
  const double bits = log2_odds - model_->log_null(length) / std::numbers::ln2;
  return std::isfinite(bits) && rounding_fits(arithmetic, bits, length, expected_core);
}

// Exponents and whole parts in float are exact up to 2^24. No cell that matters is further from 0
// than the score, plus all that it could still gain.
bool Ladder::exponents_exact(double log2_odds, std::size_t length) const {
  return std::abs(log2_odds) + real(length + 64) * row_gain_ <= 0x1p24;
}

bool Ladder::rounding_fits(Arithmetic arithmetic, double bits, std::size_t length,
                           std::optional<double> expected_core) const {
  const double per_row = row_steps_ * rounding_per_row(arithmetic);
  double core_residues = real(length);
  // Each flank posterior has the roundings of both passes, so their sum may hide this share.
  const double hidden = 2 * real(length) * per_row * std::numbers::ln2;
  if (expected_core && hidden < 0.9) {
    core_residues = std::min(core_residues, *expected_core / (1 - hidden));
  }
  if (hit_length_) {
    // An optional hit that most paths take has doubled the score's odds.
    const double hits = model_->hits == Hits::single ? 1 : 2 + std::max(0.0, bits);
    core_residues = std::min(core_residues, hits * *hit_length_);
  }
  return core_residues * per_row <= allowed_bits + allowed_share * std::abs(bits);
}

}  // namespace stripehmm::detail
