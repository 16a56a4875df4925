#include "train/estimate.hpp"

#include <algorithm>
#include <numeric>

namespace stripehmm::training {
namespace {

double share(double count, double others) { return count / (count + others); }

}  // namespace

Estimator::Estimator(Alphabet alphabet)
    : prior_(standard_prior(alphabet)), emissions_(prior_.match) {}

Profile Estimator::operator()(const Counts& counts, Trust trust) const {
  const std::size_t M = counts.length();
  Profile profile{.alphabet = counts.alphabet, .match = counts.match};
  for (double& count : profile.match.values()) count = trust.emissions * std::max(count, 0.0);
  for (std::size_t k = 1; k <= M; ++k) emissions_.apply(profile.match[k]);

  const Transitions& prior = prior_.transitions;
  const auto with = [&](double count, double pseudocount) {
    return trust.transitions * std::max(count, 0.0) + pseudocount;
  };
  profile.transitions.assign(M + 1, {.mm = 1, .im = 1, .dm = 1});
  double stays = 0;  // Uses of a match state that do not exit.
  for (std::size_t k = 1; k < M; ++k) {
    const Transitions& c = counts.transitions[k];
    const double mm = with(c.mm, prior.mm), mi = with(c.mi, prior.mi), md = with(c.md, prior.md);
    const double im = share(with(c.im, prior.im), with(c.ii, prior.ii));
    const double dm = share(with(c.dm, prior.dm), with(c.dd, prior.dd));
    const double sum = mm + mi + md;
    profile.transitions[k] = {mm / sum, mi / sum, md / sum, im, 1 - im, dm, 1 - dm};
    stays += sum;
  }

  const Transitions& begins = counts.transitions[0];
  Transitions& begin = profile.transitions[0];
  begin.md = share(with(begins.md, prior.md), with(begins.mm, prior.mm));
  begin.mm = 1 - begin.md;
  const double entries = std::accumulate(counts.entry.begin(), counts.entry.end(), 0.0);
  const double exits = std::accumulate(counts.exit.begin(), counts.exit.end(), 0.0);
  profile.swentry =
      share(with(entries, prior_.swentry[0]), with(begins.mm + begins.md, prior_.swentry[1]));
  profile.swexit = static_cast<double>(M - 1) * share(with(exits, prior_.swexit[0]), stays);
  return profile;
}

}  // namespace stripehmm::training
