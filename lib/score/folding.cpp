#include "score/folding.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace stripehmm::detail {
namespace {

constexpr double never = -std::numeric_limits<double>::infinity();

// A in simd/range.hpp: the most that underflows can take from one t_k, or from E, in units of eta.
double loss_bound(const Chain& chain, const Folding& folding) {
  // The operations that feed one state in one row, the scan's and a rescaling's among them.
  constexpr double operations = 32;
  double worst = operations * static_cast<double>(chain.length());
  // What E loses comes back through J and B, times the exit unit.
  const double fed_back =
      chain.model->hits == Hits::multi ? worst * std::exp2(folding.log2_exit_unit) : 0;
  double deletion = 0;
  for (std::size_t k = 1; k < chain.length(); ++k) {
    const FoldedNode& node = folding.nodes[k];
    // With flanks off, B is all that enters M_1, and it has no floor.
    const auto odds = chain.match(k);
    const double unfloored =
        k == 1 ? std::exp2(node.emission) * *std::max_element(odds.begin(), odds.end()) : 0;
    const double match = operations * (1 + unfloored);
    const double insert = match / (1 - chain.transitions[k].ii);
    worst = std::max(worst, match + std::exp2(node.im) * insert + std::exp2(node.dm) * deletion);
    deletion = match + std::exp2(node.dd) * deletion;
    if (!std::isfinite(insert + deletion)) return std::numeric_limits<double>::infinity();
  }
  return worst + fed_back;
}

}  // namespace

std::optional<Folding> fold(const Chain& chain) {
  const std::size_t M = chain.length();
  const std::vector<double>& entry = chain.log2_entry;
  if (!chain.model->insert.empty() || std::count(entry.begin() + 1, entry.end(), never) > 0) {
    return std::nullopt;
  }
  constexpr FoldedNode nothing{never, never, never, never, never, never, never, never, never};
  Folding folding{std::vector(M + 1, nothing), never};
  for (std::size_t k = 1; k <= M; ++k) {
    FoldedNode& node = folding.nodes[k];
    node.match_unit = entry[k];
    if (k < M) {
      const Transitions& t = chain.transitions[k];
      if (t.mm == 0 || (t.md == 0 && k + 1 < M)) return std::nullopt;
      node.match_unit = entry[k + 1] - std::log2(t.mm);
      node.insert_unit = node.match_unit + std::log2(t.mi);
      const double next_deletion_unit = node.match_unit + std::log2(t.md);
      folding.nodes[k + 1].deletion_unit = next_deletion_unit;
      node.im = node.insert_unit + std::log2(t.im) - entry[k + 1];
      node.ii = std::log2(t.ii);
      node.dm = node.deletion_unit + std::log2(t.dm) - entry[k + 1];
      // D_M leads only to E, and the exit weights have that already.
      if (k + 1 < M) node.dd = node.deletion_unit + std::log2(t.dd) - next_deletion_unit;
    }
    node.emission = entry[k] - node.match_unit;
    node.exit = chain.log2_exit[k] + node.match_unit;
    folding.log2_exit_unit = std::max(folding.log2_exit_unit, node.exit);
  }
  if (folding.log2_exit_unit == never) return std::nullopt;
  for (FoldedNode& node : folding.nodes) node.exit -= folding.log2_exit_unit;
  return folding;
}

std::optional<simd::Range> safe_range(const Chain& chain, const Folding& folding,
                                      simd::Arithmetic arithmetic) {
  const Model& model = *chain.model;
  const bool in_float = arithmetic == simd::Arithmetic::scaled_float;
  double least_im = 0, least_ii = 0;
  for (std::size_t k = 1; k < chain.length(); ++k) {
    if (folding.nodes[k].ii >= 0) return std::nullopt;
    least_im = std::min(least_im, folding.nodes[k].im);
    least_ii = std::min(least_ii, folding.nodes[k].ii);
  }
  const double loss = std::exp2(std::ceil(std::log2(loss_bound(chain, folding))));
  if (!(loss < 0x1p40)) return std::nullopt;
  // Double has range to spare, so its losses are held far under its own rounding over any target.
  const double floor = loss * (in_float ? 0x1p24 * std::numeric_limits<float>::min()
                                        : 0x1p64 * std::numeric_limits<double>::min());
  if (!model.fixed_flanks) {
    const double target = floor * 32;  // B may fall by e^3.
    return simd::Range{false, floor, target, target};
  }

  // Without flanks a row spreads by a bit or two for each residue, which float would soon outgrow.
  const double fall = least_ii * simd::range_interval;
  if (!model.flanks_off() || in_float || chain.length() == 1 || least_im + fall < -400) {
    return std::nullopt;
  }
  const double least = floor * std::exp2(std::ceil(-least_im));
  const double target = 2 * least * std::exp2(std::ceil(-fall));
  return simd::Range{true, least, target, target * 0x1p16};
}

}  // namespace stripehmm::detail
