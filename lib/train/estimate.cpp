#include "train/estimate.hpp"

#include <algorithm>

namespace stripehmm::training {
namespace {

double share(double count, double others) { return count / (count + others); }

}  // namespace

Estimator::Estimator(Alphabet alphabet)
    : prior_(standard_prior(alphabet)), emissions_(prior_.match) {}

Profile Estimator::operator()(const Counts& counts, bool final) const {
  const std::size_t M = counts.length();
  Profile profile{.alphabet = counts.alphabet, .match = counts.match};
  const double scale = final ? 0.7 : 0.7;
  for (double& count : profile.match.values()) count = scale * std::max(count, 0.0);
  for (std::size_t k = 1; k <= M; ++k) emissions_.apply(profile.match[k]);

  Transitions prior = {.94, .03, .03, .2, .3, .2, .3};
  if (final) prior = {.94, .03, .03, .2, .3, .2, .3};
  const double ts = final ? 1 : 1;
  const auto with = [&](double count, double pseudocount) {
    return ts * std::max(count, 0.0) + pseudocount;
  };
  profile.transitions.assign(M + 1, {.mm = 1, .im = 1, .dm = 1});
  for (std::size_t k = 1; k < M; ++k) {
    const Transitions& c = counts.transitions[k];
    const double mm = with(c.mm, prior.mm), mi = with(c.mi, prior.mi), md = with(c.md, prior.md);
    const double im = share(with(c.im, prior.im), with(c.ii, prior.ii));
    const double dm = share(with(c.dm, prior.dm), with(c.dd, prior.dd));
    const double sum = mm + mi + md;
    profile.transitions[k] = {mm / sum, mi / sum, md / sum, im, 1 - im, dm, 1 - dm};
  }

  const PooledCounts pooled = pool(counts);
  const Transitions& inner = pooled.transitions;
  Transitions& begin = profile.transitions[0];
  begin.md = share(with(pooled.bd, prior.md), with(pooled.bm, prior.mm));
  begin.mm = 1 - begin.md;
  profile.swentry =
      share(with(pooled.bz, prior_.swentry[0]), with(pooled.bm + pooled.bd, prior_.swentry[1]));
  profile.swexit = static_cast<double>(M - 1) *
                   share(with(pooled.mw, prior_.swexit[0]),
                         with(inner.mm + inner.mi + inner.md, static_cast<double>(M)));
  return profile;
}

}  // namespace stripehmm::training
