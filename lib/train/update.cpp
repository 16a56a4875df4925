#include "train/update.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>

#include "stripehmm/error.hpp"
#include "train/start.hpp"

namespace stripehmm::training {
namespace {

using Values = std::span<const double>;
using Pair = std::array<double, 2>;

double sum(Values values) { return std::accumulate(values.begin(), values.end(), 0.0); }

// Returns whether there was anything to scale.
bool normalise(std::span<double> values) {
  const double total = sum(values);
  if (total == 0) return false;
  for (double& value : values) value /= total;
  return true;
}

void maximise(std::span<double> shares, Values counts, Values pseudocounts) {
  // Counts can be subnormal, and then their ratios mean nothing.
  if (sum(counts) >= std::numeric_limits<double>::min()) {
    for (std::size_t n = 0; n < shares.size(); ++n) {
      if (shares[n] > 0) shares[n] = counts[n] + pseudocounts[n];
    }
  }
  normalise(shares);
}

// Shows `visit` a distribution whose values lie apart and come to `mass`.
template <std::size_t N, class Visit>
void visit_group(Visit& visit, double* const (&values)[N], const std::array<double, N>& counts,
                 const std::array<double, N>& pseudocounts, double mass = 1) {
  std::array<double, N> shares{};
  for (std::size_t n = 0; n < N; ++n) shares[n] = *values[n];
  if (!normalise(shares)) return;
  visit(shares, counts, pseudocounts);
  for (std::size_t n = 0; n < N; ++n) *values[n] = shares[n] * mass;
}

// Shows `visit` a probability and its complement.
template <class Visit>
void visit_choice(Visit& visit, double& value, const Pair& counts, const Pair& pseudocounts) {
  double rest = std::max(0.0, 1 - value);
  visit_group(visit, {&value, &rest}, counts, pseudocounts);
}

Pair operator+(const Pair& a, const Pair& b) { return {a[0] + b[0], a[1] + b[1]}; }

Prior checked_prior(const BaumWelchOptions& options, Alphabet alphabet) {
  Prior prior = options.prior ? *options.prior : standard_prior(alphabet);
  validate(prior, alphabet);
  prior.insert.resize(letter_count(alphabet));
  return prior;
}

}  // namespace

// Calls visit(shares, counts, pseudocounts) for each free distribution, and keeps its changes.
template <class Visit>
void Updater::each_shared(Profile& profile, const Counts& counts, Visit visit) const {
  const PooledCounts pooled = pool(counts);
  const Transitions& prior = prior_.transitions;

  DirectRoutes routes = direct_routes(profile);
  const Pair entries{pooled.bz, pooled.bm + pooled.bd};
  const Pair exits{pooled.mw,
                   pooled.transitions.mm + pooled.transitions.mi + pooled.transitions.md};
  if (tied_ && free_.has(Group::swexit)) {
    visit_choice(visit, routes.exit, entries + exits, prior_.swentry + prior_.swexit);
    routes.entry = routes.exit;
  } else {
    if (free_.has(Group::swentry)) visit_choice(visit, routes.entry, entries, prior_.swentry);
    if (free_.has(Group::swexit)) visit_choice(visit, routes.exit, exits, prior_.swexit);
  }
  set_direct_routes(profile, routes);

  const auto visit_node = [&](Transitions& t, const Transitions& c, std::size_t k, double mass) {
    if (free_.has(Group::match_transitions, k)) {
      visit_group(visit, {&t.mm, &t.mi, &t.md}, {c.mm, c.mi, c.md}, {prior.mm, prior.mi, prior.md},
                  mass);
    }
    if (free_.has(Group::insert_transitions, k)) {
      visit_group(visit, {&t.im, &t.ii}, {c.im, c.ii}, {prior.im, prior.ii});
    }
    if (free_.has(Group::delete_transitions, k)) {
      visit_group(visit, {&t.dm, &t.dd}, {c.dm, c.dd}, {prior.dm, prior.dd});
    }
  };

  auto* own = std::get_if<BracketParameters>(&profile.own);
  if (!own) {
    for (std::size_t k = 1; k < profile.length(); ++k) {
      visit_node(profile.transitions[k], counts.transitions[k], k, 1);
    }
    if (!free_.has(Group::begin)) return;
    // B->M_1 is 1 - md, of which the file calls a part mi.
    Transitions& t = profile.transitions[0];
    const double insert_share = t.mi > 0 ? t.mi / (t.mm + t.mi) : 0;
    visit_choice(visit, t.md, {pooled.bd, pooled.bm}, {prior.md, prior.mm});
    t.mi = (1 - t.md) * insert_share;
    t.mm = (1 - t.md) * (1 - insert_share);
    return;
  }

  visit_node(own->transitions, pooled.transitions, 0, 1 - routes.exit);
  if (free_.has(Group::begin)) {
    visit_group(visit, {&own->bm, &own->bd}, {pooled.bm, pooled.bd}, {prior.mm, prior.md},
                1 - routes.entry);
  }
  if (free_.has(Group::insert_emissions)) visit(own->insert, pooled.insert, prior_.insert);
  const auto visit_loop = [&](Group group, double& loop, const Pair& uses) {
    if (free_.has(group)) visit_choice(visit, loop, uses, prior_.loop);
  };
  if (own->zz) visit_loop(Group::z_loop, *own->zz, {pooled.zz, pooled.bz});
  if (own->ww) visit_loop(Group::w_loop, *own->ww, {pooled.ww, pooled.mw});
  visit_loop(Group::n_loop, own->nn, {pooled.flanks.nn, pooled.flanks.nb});
  visit_loop(Group::c_loop, own->cc, {pooled.flanks.cc, pooled.flanks.ct});
}

Updater::Updater(Profile& start, Mode mode, const BaumWelchOptions& options)
    : prior_(checked_prior(options, start.alphabet)),
      mixture_(prior_.match),
      free_(start, mode, options.fixed),
      tied_(options.tied) {
  if (tied_ && (mode == Mode::glocal || mode == Mode::global)) {
    throw Error("cannot tie swentry and swexit: this mode has neither");
  }
  if (tied_) tie(start);
  const Counts none(start.alphabet, start.length());
  update_shared(start, none);
  for (std::size_t k = 1; k <= start.length(); ++k) update_node(start, k, none.match[k]);
}

void Updater::tie(Profile& start) {
  const DirectRoutes routes = direct_routes(start);
  const bool entry_free = free_.has(Group::swentry), exit_free = free_.has(Group::swexit);
  if (std::abs(routes.entry - routes.exit) > 1e-12 * routes.exit) {
    if (std::min(routes.entry, routes.exit) == 0 || std::max(routes.entry, routes.exit) >= 1) {
      throw Error("cannot tie swentry and swexit: they differ, and a zero stays zero");
    }
    if (!entry_free && !exit_free) {
      throw Error("cannot tie swentry and swexit: they differ, and both are fixed");
    }
    const double value = entry_free ? routes.exit : routes.entry;
    set_direct_routes(start, {value, value});
  }
  if (entry_free && exit_free) return;
  free_.fix(Group::swentry);
  free_.fix(Group::swexit);
}

void Updater::update_shared(Profile& profile, const Counts& counts) const {
  each_shared(profile, counts, maximise);
}

void Updater::update_node(Profile& profile, std::size_t k, Values counts) const {
  if (!free_.has(Group::match_emissions, k)) return;
  std::vector<double> pseudocounts(counts.size());
  mixture_.weigh(profile.match[k], pseudocounts);
  maximise(profile.match[k], counts, pseudocounts);
}

double Updater::log_prior(Profile profile) const {
  double total = 0;
  each_shared(profile, Counts(profile.alphabet, profile.length()),
              [&](Values shares, Values, Values pseudocounts) {
                for (std::size_t n = 0; n < shares.size(); ++n) {
                  if (shares[n] > 0) total += pseudocounts[n] * std::log(shares[n]);
                }
              });
  std::vector<double> pseudocounts(profile.match.columns());
  for (std::size_t k = 1; k <= profile.length(); ++k) {
    if (free_.has(Group::match_emissions, k))
      total += mixture_.weigh(profile.match[k], pseudocounts);
  }
  return total;
}

}  // namespace stripehmm::training
