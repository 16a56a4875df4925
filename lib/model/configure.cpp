// Modes: each is a choice of entry weights, exit weights, flanks and hit count.
#include <fmt/core.h>

#include <cmath>
#include <limits>

#include "model/emissions.hpp"
#include "stripehmm/error.hpp"
#include "stripehmm/model.hpp"

namespace stripehmm {
namespace {

constexpr double never = -std::numeric_limits<double>::infinity();
constexpr double default_direct_share = 0.5;

double real(std::size_t count) { return static_cast<double>(count); }

// ln of p^n, with 0^0 = 1.
double log_power(double p, std::size_t n) { return n == 0 ? 0 : real(n) * std::log(p); }

void set_uniform_entry(Model& model, double bz) {
  const std::size_t M = model.length();
  for (std::size_t k = 2; k <= M; ++k) model.log_entry[k] = std::log(bz / real(M - 1));
}

void set_local(Model& model) {
  const std::size_t M = model.length();
  const std::vector<double> occupancy = match_occupancy(model.transitions);
  double fragments = 0;
  for (std::size_t k = 1; k <= M; ++k) fragments += occupancy[k] * real(M - k + 1);
  for (std::size_t k = 1; k <= M; ++k) {
    if (fragments > 0) model.log_entry[k] = std::log(occupancy[k] / fragments);
    if (k < M) model.log_exit[k] = 0;
  }
  model.transitions[0] = {};
  model.deletes_exit = true;
}

void set_swentry(Model& model, const Profile& profile, const ModeOptions& options) {
  const std::size_t M = model.length();
  std::optional<double> own_p = profile.swentry, own_q = profile.swexit;
  if (const auto* bracket = std::get_if<BracketParameters>(&profile.own)) {
    own_p = bracket->bz;
    if (bracket->mw) own_q = *bracket->mw * real(M - 1);
  }
  const double p = options.swentry.value_or(own_p.value_or(default_direct_share));
  const double q = options.swexit.value_or(own_q.value_or(default_direct_share));
  const bool aggregate = options.exit == ExitRule::aggregate;
  const double largest_q = aggregate ? 1 : std::max(1.0, real(M - 1));
  if (!(p >= 0 && p <= 1)) {
    throw Error(fmt::format("profile {}: swentry is {}, and must be from 0 to 1", profile.name, p));
  }
  if (!(q >= 0 && (q <= largest_q || (M == 1 && !aggregate)))) {
    throw Error(fmt::format("profile {}: swexit is {}, and with {} exit must be from 0 to {}",
                            profile.name, q, aggregate ? "aggregate" : "constant", largest_q));
  }
  if (M == 1) return;

  set_uniform_entry(model, p);
  model.transitions[0].mm *= 1 - p;
  model.transitions[0].md *= 1 - p;
  for (std::size_t k = 1; k < M; ++k) {
    // The aggregate rule, h / (1 - (k-1) h) with h = q / (M-1), in a form that ends at exactly 1.
    const double w = q / (real(M - 1) - (aggregate ? real(k - 1) * q : 0));
    model.log_exit[k] = std::log(w);
    Transitions& t = model.transitions[k];
    for (double* weight : {&t.mm, &t.mi, &t.md}) *weight *= 1 - w;
  }
}

void set_named_mode(Model& model, const Profile& profile, Mode mode, const ModeOptions& options) {
  model.transitions = ordinary_transitions(profile);
  model.hits = options.hits.value_or(mode == Mode::global ? Hits::single : Hits::multi);
  if (mode == Mode::local) return set_local(model);
  const double bd = std::min(1.0, model.transitions[0].md);
  model.transitions[0] = {.mm = 1 - bd, .md = bd};
  if (mode == Mode::global) model.fixed_flanks = Flanks{};
  if (mode == Mode::swentry) set_swentry(model, profile, options);
}

void set_own_mode(Model& model, const BracketParameters& p, std::optional<Hits> hits) {
  const std::size_t M = model.length();
  model.transitions.assign(M + 1, p.transitions);
  model.transitions[0] = {.mm = p.bm, .md = p.bd};
  if (p.bz && !p.zz) set_uniform_entry(model, *p.bz);
  for (std::size_t k = 1; k < M; ++k) {
    if (p.bz && p.zz) {
      model.log_entry[k + 1] = std::log(*p.bz) + log_power(*p.zz, k - 1) + std::log1p(-*p.zz);
    }
    if (p.mw) model.log_exit[k] = std::log(*p.mw);
    if (p.ww) model.log_exit[k] += log_power(*p.ww, M - k - 1) + std::log1p(-*p.ww);
  }
  model.hits = hits.value_or(Hits::single);
  model.fixed_flanks =
      Flanks{.nn = p.nn, .nb = 1 - p.nn, .jj = p.nn, .jb = 1 - p.nn, .cc = p.cc, .ct = 1 - p.cc};
}

void set_own_mode(Model& model, const Hmmer2Parameters& p, std::optional<Hits> hits) {
  const std::size_t M = model.length();
  model.transitions = p.transitions;
  model.transitions[0] = {.mm = p.transitions[0].mm, .md = p.transitions[0].md};
  for (std::size_t k = 1; k < M; ++k) {
    model.log_entry[k + 1] = std::log(p.entry[k + 1]);
    model.log_exit[k] = std::log(p.exit[k]);
  }
  model.hits = hits.value_or(p.flanks.ej > 0 ? Hits::multi : Hits::single);
  model.fixed_flanks = p.flanks;
  if (model.flanks_off()) model.fixed_flanks = Flanks{.ec = p.flanks.ec, .ej = p.flanks.ej};
  model.null_loop = p.null_loop;
}

// Makes E's split agree with the hit count. A file's own split stays if it does already.
void set_hits(Flanks& flanks, Hits hits) {
  if ((flanks.ej > 0) == (hits == Hits::multi)) return;
  flanks.ej = hits == Hits::multi ? 0.5 : 0;
  flanks.ec = 1 - flanks.ej;
}

}  // namespace

Model configure(const Profile& profile, const ModeOptions& options) {
  validate(profile);
  if (options.mode != Mode::swentry && (options.swentry || options.swexit || options.exit)) {
    throw Error("swentry, swexit and the exit rule are options of the swentry mode alone");
  }
  const auto* bracket = std::get_if<BracketParameters>(&profile.own);
  const bool own = options.mode == Mode::own;
  const auto* hmmer2 = own ? std::get_if<Hmmer2Parameters>(&profile.own) : nullptr;

  Model model;
  model.alphabet = profile.alphabet;
  std::span<const double> background = standard_background(profile.alphabet);
  if (bracket) background = bracket->insert;
  if (hmmer2) background = hmmer2->background;
  detail::set_emissions(
      model, profile.match, hmmer2 ? &hmmer2->insert : nullptr, background,
      options.ambiguity.value_or(bracket ? Ambiguity::sum : Ambiguity::mean_score));

  model.log_entry.assign(profile.length() + 1, never);
  model.log_exit = model.log_entry;
  if (hmmer2) {
    set_own_mode(model, *hmmer2, options.hits);
  } else if (own && bracket) {
    set_own_mode(model, *bracket, options.hits);
  } else {
    set_named_mode(model, profile, own ? Mode::local : options.mode, options);
  }
  model.transitions.back() = {};
  if (model.fixed_flanks) set_hits(*model.fixed_flanks, model.hits);
  return model;
}

}  // namespace stripehmm
