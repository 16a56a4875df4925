#include "train/surgery.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "stripehmm/limits.hpp"

namespace stripehmm::training {
namespace {

// Shares of the sequences that pass a place: what makes a node of an insert, and what keeps one.
constexpr double promoted_share = 0.2, kept_share = 0.15;
// The share of all sequences that a node needs, however few pass it.
constexpr double least_share = 0.02;
// With fewer sequences, even a true end may gain nothing on those left out.
constexpr double enough_to_cut = 9;
// In nodes: how near to an end a hit must come to lengthen it, and the least that is cut from one.
constexpr std::size_t near_end = 3, least_cut = 10;

double sum(std::span<const double> values) {
  return std::accumulate(values.begin(), values.end(), 0.0);
}

// The length of flank that half of the sequences at an end have, and two at least.
std::size_t common_overhang(std::vector<Overhang> all) {
  std::ranges::stable_sort(all, std::greater{}, &Overhang::length);
  double total = 0, longer = 0;
  for (const Overhang& each : all) total += each.reach;
  for (const Overhang& each : all) {
    longer += each.reach;
    if (longer > std::max(total / 2, 1.5))
      return static_cast<std::size_t>(std::lround(each.length));
  }
  return 0;
}

// How many of the insert's positions enough of the passing sequences would fill.
std::size_t common_insert(const Transitions& t) {
  const double needed = promoted_share * (t.mm + t.mi + t.md + t.dm + t.dd) + 0.5;
  if (t.mi <= needed) return 0;
  const double mean = 1 + t.ii / t.mi;
  const double filled = mean > 1 ? 1 + std::log(needed / t.mi) / std::log1p(-1 / mean) : 1;
  return static_cast<std::size_t>(std::min(filled, mean + 0.5));
}

// What each use of a node at an end must gain, in nats. Even random flanks gain a little, since
// they can be aligned to suit, but far less than a typical node of the family.
double cost_of_use(const Counts& counts, std::span<const double> gains) {
  double total = 0, weighted = 0;
  for (std::size_t k = 1; k <= counts.length(); ++k) {
    if (gains[k] <= 0) continue;
    total += gains[k];
    weighted += gains[k] * gains[k] / sum(counts.match[k]);
  }
  return total > 0 ? std::min(0.15 * weighted / total, 0.25) : 0;
}

// The first and last node of the run that gains most, less the cost of its uses.
std::pair<std::size_t, std::size_t> best_run(const Counts& counts, std::span<const double> gains) {
  std::pair<std::size_t, std::size_t> best{1, counts.length()};
  if (counts.flanks.nb < enough_to_cut) return best;
  const double cost = cost_of_use(counts, gains);
  double best_gain = 0, gain = 0;
  for (std::size_t k = 1, first = 1; k <= counts.length(); ++k) {
    if (gain < 0) first = k;
    gain = std::max(gain, 0.0) + gains[k] - cost * sum(counts.match[k]);
    if (gain <= best_gain) continue;
    best_gain = gain;
    best = {first, k};
  }
  if (best.first <= least_cut) best.first = 1;
  if (best.second + least_cut > counts.length()) best.second = counts.length();
  return best;
}

}  // namespace

void Overhangs::add(const Counts& counts, double weight) {
  const std::size_t M = counts.length();
  double begins = 0, ends = 0;
  for (std::size_t k = 1; k <= std::min(near_end, M); ++k) {
    begins += counts.entry[k] + counts.wing_entry[k];
    ends += counts.exit[M + 1 - k] + counts.wing_exit[M + 1 - k];
  }
  left.push_back({weight * begins, counts.flanks.nn});
  right.push_back({weight * ends, counts.flanks.cc});
}

void Overhangs::add(const Overhangs& other) {
  left.insert(left.end(), other.left.begin(), other.left.end());
  right.insert(right.end(), other.right.begin(), other.right.end());
}

std::size_t Surgery::new_length() const {
  return std::accumulate(added.begin(), added.end(),
                         static_cast<std::size_t>(std::count(kept.begin() + 1, kept.end(), true)));
}

bool Surgery::changes_nothing() const {
  return std::ranges::max(added) == 0 && std::find(kept.begin(), kept.end(), false) == kept.end();
}

Counts Surgery::apply(const Counts& counts) const {
  const std::size_t M = counts.length();
  Counts result(counts.alphabet, new_length());
  for (std::size_t k = 0, to = 0; k <= M; ++k) {
    if (k > 0 && kept[k]) std::ranges::copy(counts.match[k], result.match[++to].begin());
    if (k < M && kept[k] && kept[k + 1] && added[k] == 0)
      result.transitions[to] = counts.transitions[k];
    const std::span<const double> residues = k == 0   ? counts.n_emissions
                                             : k == M ? counts.c_emissions
                                                      : counts.insert[k];
    for (std::size_t n = 0; n < added[k]; ++n) {
      std::ranges::transform(residues, result.match[++to].begin(),
                             [&](double count) { return count / static_cast<double>(added[k]); });
    }
  }
  // Only their sums are parameters.
  result.entry.back() = sum(counts.entry);
  result.exit[1] = sum(counts.exit);
  return result;
}

Surgery plan_surgery(const Counts& counts, std::span<const double> gains,
                     const Overhangs& overhangs, bool grow) {
  const std::size_t M = counts.length();
  const Surgery none{std::vector<bool>(M + 1, true), std::vector<std::size_t>(M + 1)};
  Surgery plan = none;
  const auto [first, last] = best_run(counts, gains);
  for (std::size_t k = 1; k <= M; ++k) {
    const double used = sum(counts.match[k]);
    const double skipped = counts.transitions[k - 1].md + counts.transitions[k - 1].dd;
    plan.kept[k] = k >= first && k <= last && used >= kept_share * (used + skipped) &&
                   used >= least_share * counts.flanks.nb;
    if (grow && k >= first && k < last) plan.added[k] = common_insert(counts.transitions[k]);
  }
  if (grow && plan.kept[1]) plan.added[0] = common_overhang(overhangs.left);
  if (grow && plan.kept[M]) plan.added[M] = common_overhang(overhangs.right);
  return plan.new_length() == 0 || plan.new_length() > max_profile_length ? none : plan;
}

}  // namespace stripehmm::training
