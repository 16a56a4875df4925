#include "stripehmm/model.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numbers>

namespace stripehmm {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

// Four sums side by side: one chain of additions would cost as much as a short model's kernel.
double sum_by_code(const std::vector<double>& values, Residues residues) {
  std::array<double, 4> sums{};
  std::size_t i = 0;
  for (; i + sums.size() <= residues.size(); i += sums.size()) {
    for (std::size_t n = 0; n < sums.size(); ++n) sums[n] += values[residues[i + n]];
  }
  for (; i < residues.size(); ++i) sums[0] += values[residues[i]];
  return (sums[0] + sums[1]) + (sums[2] + sums[3]);
}

}  // namespace

Flanks Model::flanks(std::size_t target_length) const {
  if (fixed_flanks) return *fixed_flanks;
  const bool multi = hits == Hits::multi;
  const double loops = multi ? 3 : 2;
  const auto residues = static_cast<double>(target_length);
  const double loop = residues / (residues + loops);
  const double move = loops / (residues + loops);
  return {loop, move, multi ? 0.5 : 1, multi ? 0.5 : 0, loop, move, loop, move};
}

Residues Model::scored_part(Residues residues) const {
  const bool drop = flanks_off() && !residues.empty() && residues.back() == stop_code(alphabet);
  return residues.first(residues.size() - (drop ? 1 : 0));
}

bool Model::flanks_emit(Residues residues) const {
  return insert.empty() ||
         std::all_of(residues.begin(), residues.end(), [&](Code x) { return flank[x] > 0; });
}

double Model::log_null(std::size_t target_length) const {
  const auto residues = static_cast<double>(target_length);
  if (!null_loop)
    return target_length ? residues * std::log(residues / (residues + 1)) - std::log(residues + 1)
                         : 0;
  return (target_length ? residues * std::log(*null_loop) : 0) + std::log1p(-*null_loop);
}

Score Model::to_score(double log_odds, Residues scored) const {
  validate(alphabet, scored);
  if (log_odds == -infinity) return {-infinity, -infinity};
  return {
      log_odds + sum_by_code(log_unit, scored),
      flanks_emit(scored) ? (log_odds - log_null(scored.size())) / std::numbers::ln2 : infinity};
}

}  // namespace stripehmm
