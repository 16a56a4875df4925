#include "decode/tally.hpp"

#include <bit>
#include <cmath>
#include <numeric>

#include "decode/logs.hpp"
#include "decode/silent.hpp"

namespace stripehmm::decode {
namespace {

/// Splits the counts of an ambiguity code among its letters, by their shares in each state.
void split_code(const Tally& tally, const Model& model, Code x, Counts& counts) {
  std::vector<std::pair<std::size_t, double>> letters;  // With the unit of their odds.
  for (auto left = letters_of(model.alphabet, x); left != 0; left &= left - 1) {
    const std::size_t a = std::countr_zero(left);
    letters.emplace_back(a, std::exp(model.log_unit[a]));
  }
  const auto split = [&](double count, std::span<const double> odds, std::span<double> sums) {
    double whole = 0;
    for (const auto& [a, unit] : letters) whole += odds[a] * unit;
    if (whole == 0) return;
    for (const auto& [a, unit] : letters) sums[a] += count * (odds[a] * unit / whole);
  };
  split(tally.n[x], model.flank, counts.n_emissions);
  split(tally.j[x], model.flank, counts.j_emissions);
  split(tally.c[x], model.flank, counts.c_emissions);
  for (std::size_t k = 1; k <= model.length(); ++k) {
    split(tally.match[k][x], model.match[k], counts.match[k]);
    split(tally.insert[k][x], model.insert.empty() ? model.flank : model.insert[k],
          counts.insert[k]);
  }
}

void add_emissions(const Tally& tally, const Model& model, Counts& counts) {
  add_scaled(counts.n_emissions, tally.n, 1);
  add_scaled(counts.j_emissions, tally.j, 1);
  add_scaled(counts.c_emissions, tally.c, 1);
  for (std::size_t k = 1; k <= model.length(); ++k) {
    add_scaled(counts.match[k], tally.match[k], 1);
    add_scaled(counts.insert[k], tally.insert[k], 1);
  }
  for (Code x = letter_count(model.alphabet); x < stop_code(model.alphabet); ++x) {
    if (tally.codes >> x & 1) split_code(tally, model, x, counts);
  }
}

/// The paths that enter M_k by the wing pass through D_1 .. D_(k-1).
void add_entries(const Tally& tally, const Routes& routes, Counts& counts) {
  double through = 0;  // The count of D_k on the left wing.
  for (std::size_t k = counts.length(); k >= 1; --k) {
    const Route& route = routes.entry[k];
    const double by_wing = tally.first_match[k] * route.wing_share;
    counts.entry[k] += tally.first_match[k] * route.direct_share;
    Transitions& before = counts.transitions[k - 1];
    (k == 1 ? before.mm : before.dm) += by_wing;
    (k == 1 ? before.md : before.dd) += through;
    counts.wing_entry[k] += by_wing;
    through += by_wing;
  }
}

/// The paths that leave M_k by the wing, and the silent ones, go on through D_(k+1) and beyond.
void add_exits(const Tally& tally, const Routes& routes, Counts& counts) {
  counts.transitions[0].md += tally.silent;
  double through = tally.silent;  // The count of D_k on the right wing.
  for (std::size_t k = 1; k < counts.length(); ++k) {
    const Route& route = routes.exit[k];
    const double leaving = through * routes.deletion_exit_share[k];
    const double by_wing = tally.last_match[k] * route.wing_share;
    counts.exit[k] += leaving + tally.last_match[k] * route.direct_share;
    counts.transitions[k].dd += through - leaving;
    counts.transitions[k].md += by_wing;
    counts.wing_exit[k] += by_wing;
    through = through - leaving + by_wing;
  }
  counts.wing_exit.back() += tally.last_match.back();
}

double sum(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0);
}

}  // namespace

void add_scaled(Flanks& sum, const Flanks& term, double weight) {
  using F = Flanks;
  for (const auto field : {&F::nn, &F::nb, &F::ec, &F::ej, &F::jj, &F::jb, &F::cc, &F::ct}) {
    sum.*field += weight * term.*field;
  }
}

Tally::Tally(const Model& model)
    : match(model.length() + 1, code_count(model.alphabet)),
      insert(match),
      n(match.columns()),
      j(n),
      c(n),
      transitions(model.length() + 1),
      first_match(transitions.size()),
      last_match(transitions.size()) {}

void Tally::add_flanks(const Target& target, const HitPosteriors& posteriors, double later_hits,
                       double weight) {
  for (std::size_t i = 1; i <= target.length(); ++i) {
    codes |= 1U << target[i];
    n[target[i]] += weight * posteriors.residues[i].n;
    j[target[i]] += weight * posteriors.residues[i].j;
    c[target[i]] += weight * posteriors.residues[i].c;
  }
  sequences += weight;
  silent += weight * SilentPaths(target).share_of(posteriors.log_odds);
  j_to_b += weight * later_hits;
}

void Tally::add_to(const Model& model, const Routes& routes, Counts& counts) const {
  add_emissions(*this, model, counts);
  for (std::size_t k = 1; k < model.length(); ++k) {
    add_scaled(counts.transitions[k], transitions[k], 1);
  }
  add_entries(*this, routes, counts);
  add_exits(*this, routes, counts);
  const Flanks flanks{.nn = sum(n),
                      .nb = sequences,
                      .ec = sequences,
                      .ej = j_to_b,
                      .jj = sum(j),
                      .jb = j_to_b,
                      .cc = sum(c),
                      .ct = sequences};
  add_scaled(counts.flanks, flanks, 1);
}

}  // namespace stripehmm::decode
