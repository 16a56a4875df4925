#include "decode/silent.hpp"

#include <algorithm>
#include <cmath>

#include "decode/logs.hpp"

namespace stripehmm::decode {
namespace {

double log_power(double log_base, std::size_t exponent) {
  return exponent == 0 ? 0 : log_base * static_cast<double>(exponent);
}

}  // namespace

SilentPaths::SilentPaths(const Target& target)
    : target_(target), log_core_(log_zero), log_odds_(log_zero) {
  if (target.routes.log_silent == log_zero) return;
  if (std::ranges::any_of(target.residues, [&](Code x) { return target.model.flank[x] == 0; })) {
    return;
  }
  const Flanks& f = target.flanks;
  log_core_ = target.routes.log_silent + std::log(f.nb * f.ec * f.ct);
  log_nn_ = std::log(f.nn);
  log_cc_ = std::log(f.cc);

  // A geometric series of L + 1 terms.
  const auto terms = static_cast<double>(target.length() + 1);
  const double high = std::max(log_nn_, log_cc_);
  const double ratio = high == log_zero ? log_zero : std::min(log_nn_, log_cc_) - high;
  const double series = ratio == 0 ? terms : std::expm1(ratio * terms) / std::expm1(ratio);
  log_odds_ = log_core_ + log_power(high, target.length()) + std::log(series);
}

double SilentPaths::log_odds(std::size_t split) const {
  return log_core_ + log_power(log_nn_, split) + log_power(log_cc_, target_.length() - split);
}

double SilentPaths::share_of(double whole_log_odds) const {
  const double part = share(log_odds_, whole_log_odds);
  return part < 1e-38 ? 0 : part;
}

void SilentPaths::add_posteriors(double whole_log_odds,
                                 std::span<ResiduePosterior> residues) const {
  if (share_of(whole_log_odds) == 0) return;
  const std::size_t L = target_.length();
  double earlier = 0, later = 0;
  for (std::size_t i = 1; i <= L; ++i) {
    earlier += share(log_odds(i - 1), whole_log_odds);
    residues[i].c += static_cast<float>(earlier);
    later += share(log_odds(L + 1 - i), whole_log_odds);
    residues[L + 1 - i].n += static_cast<float>(later);
  }
}

ViterbiPath SilentPaths::best() const {
  if (log_odds_ == log_zero) return {.log_odds = log_zero};
  const std::size_t split = log_nn_ > log_cc_ ? target_.length() : 0;
  return {path(split), log_odds(split)};
}

Path SilentPaths::draw(double uniform) const {
  std::size_t split = 0;
  for (std::size_t i = 0; i <= target_.length() && uniform >= 0; ++i) {
    const double part = share(log_odds(i), log_odds_);
    if (part > 0) split = i;
    uniform -= part;
  }
  return path(split);
}

void SilentPaths::improve(std::span<const ResiduePosterior> residues, AccuratePath& best) const {
  if (log_odds_ == log_zero) return;
  const std::size_t L = target_.length();
  double accuracy = 0;
  for (const ResiduePosterior& residue : residues) accuracy += residue.c;

  std::optional<std::size_t> split;
  for (std::size_t i = 0; i <= L; ++i) {
    accuracy += residues[i].n - residues[i].c;
    if (log_odds(i) == log_zero) continue;
    if (accuracy > best.accuracy || (!split && best.path.hits.empty())) {
      best.accuracy = accuracy;
      split = i;
    }
  }
  if (!split) return;
  best.path = path(*split);
  for (std::size_t i = 1; i <= L; ++i) {
    best.posterior[i] = i <= *split ? residues[i].n : residues[i].c;
  }
}

Path SilentPaths::path(std::size_t split) const {
  Path path;
  for (std::uint32_t k = 1; k <= target_.model.length(); ++k) {
    path.steps.push_back({State::deletion, k, static_cast<std::uint32_t>(split)});
  }
  path.hits.push_back({.step_count = path.steps.size()});
  return path;
}

}  // namespace stripehmm::decode
