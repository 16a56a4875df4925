#include "decode/tally.hpp"

#include <array>
#include <cmath>
#include <numeric>

#include "decode/logs.hpp"
#include "decode/silent.hpp"

namespace stripehmm::decode {
namespace {

/// Splits the count of a code among its letters.
class LetterSplitter {
 public:
  explicit LetterSplitter(const Model& model) : K_(letter_count(model.alphabet)) {
    for (std::size_t a = 0; a < K_; ++a) unit_[a] = std::exp(model.log_unit[a]);
    for (Code x = 0; x < code_count(model.alphabet); ++x) {
      letters_.push_back(letters_of(model.alphabet, x));
    }
  }

  /// `odds` are the emitting state's, by code.
  void add(std::size_t code, double count, std::span<const double> odds,
           std::span<double> counts) const {
    if (code < K_) {
      counts[code] += count;
    } else if (count > 0) {
      const auto part = [&](std::size_t a) {
        return (letters_[code] >> a & 1) * odds[a] * unit_[a];
      };
      double whole = 0;
      for (std::size_t a = 0; a < K_; ++a) whole += part(a);
      for (std::size_t a = 0; a < K_ && whole > 0; ++a) counts[a] += count * (part(a) / whole);
    }
  }

 private:
  std::size_t K_;
  std::array<double, letter_count(Alphabet::amino)> unit_{};
  std::vector<std::uint32_t> letters_;
};

void add_emissions(const Tally& tally, const Model& model, Counts& counts) {
  const LetterSplitter splitter(model);
  for (std::size_t x = 0; x < code_count(model.alphabet); ++x) {
    splitter.add(x, tally.n[x], model.flank, counts.n_emissions);
    splitter.add(x, tally.j[x], model.flank, counts.j_emissions);
    splitter.add(x, tally.c[x], model.flank, counts.c_emissions);
    for (std::size_t k = 1; k <= model.length(); ++k) {
      splitter.add(x, tally.match[x][k], model.match[k], counts.match[k]);
      splitter.add(x, tally.insert[x][k], model.insert.empty() ? model.flank : model.insert[k],
                   counts.insert[k]);
    }
  }
}

/// The paths that enter M_k by the wing pass through D_1 .. D_(k-1).
void add_entries(const Tally& tally, const Routes& routes, Counts& counts) {
  double through = 0;  // The count of D_k on the left wing.
  for (std::size_t k = counts.length(); k >= 1; --k) {
    const Route& route = routes.entry[k];
    const double by_wing = tally.first_match[k] * share(route.wing, route.total);
    counts.entry[k] += tally.first_match[k] * share(route.direct, route.total);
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
    const double by_wing = tally.last_match[k] * share(route.wing, route.total);
    counts.exit[k] += leaving + tally.last_match[k] * share(route.direct, route.total);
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

void add_scaled(Transitions& sum, const Transitions& term, double weight) {
  for (const auto field : transition_fields) sum.*field += weight * term.*field;
}

void add_scaled(Flanks& sum, const Flanks& term, double weight) {
  using F = Flanks;
  for (const auto field : {&F::nn, &F::nb, &F::ec, &F::ej, &F::jj, &F::jb, &F::cc, &F::ct}) {
    sum.*field += weight * term.*field;
  }
}

Tally::Tally(const Model& model)
    : match(code_count(model.alphabet), model.length() + 1),
      insert(match),
      n(match.rows()),
      j(n),
      c(n),
      transitions(model.length() + 1),
      first_match(transitions.size()),
      last_match(transitions.size()) {}

void Tally::add_flanks(const Target& target, const HitPosteriors& posteriors, double later_hits,
                       double weight) {
  for (std::size_t i = 1; i <= target.length(); ++i) {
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
