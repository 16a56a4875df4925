#include "decode/reference.hpp"

#include <cmath>

#include "decode/logs.hpp"
#include "decode/silent.hpp"
#include "stripehmm/reference.hpp"

namespace stripehmm::decode::reference {
namespace {

using std::log;

Matrix fill(const Target& target, Algorithm algorithm) {
  return stripehmm::reference::matrix(target.model, target.given, algorithm, target.target_length);
}

/// A Forward or Viterbi matrix as the choosers read it.
class MatrixRows {
 public:
  static constexpr bool logarithmic = true;

  struct Row {
    const Matrix& matrix;
    std::size_t i;

    double match(std::size_t k) const { return matrix.match[i][k]; }
    double insert(std::size_t k) const { return matrix.insert[i][k]; }
    double deletion(std::size_t k) const { return matrix.deletion[i][k]; }
    double begin() const { return matrix.special[i].b; }
  };

  MatrixRows(const Target& target, Algorithm algorithm)
      : matrix_(fill(target, algorithm)), flanks_(target.length() + 1) {
    const Flanks& t = target.flanks;

    for (std::size_t i = 1; i <= target.length(); ++i) {
      const SpecialStates &before = matrix_.special[i - 1], &now = matrix_.special[i];
      const double odds = target.model.flank[target[i]];
      flanks_[i] = {share_of_first(before.c + log(t.cc * odds), now.e + log(t.ec)),
                    share_of_first(before.j + log(t.jj * odds), now.e + log(t.ej)),
                    share_of_first(now.n + log(t.nb), now.j + log(t.jb))};
    }
    core_log_odds_ = matrix_.special.back().c + log(t.ct);
  }

  Row row(std::size_t i) const { return {matrix_, i}; }
  const FlankOptions& flanks(std::size_t i) const { return flanks_[i]; }
  double core_log_odds() const { return core_log_odds_; }

 private:
  Matrix matrix_;
  std::vector<FlankOptions> flanks_;
  double core_log_odds_;
};

}  // namespace

Matrices::Matrices(const Target& target)
    : target_(target),
      f_(fill(target, Algorithm::forward)),
      b_(fill(target, Algorithm::backward)) {}

Posteriors Matrices::posteriors() const {
  const std::size_t L = target_.length(), M = target_.model.length();
  const auto posterior = [&](double x) { return static_cast<float>(share(x, f_.log_odds)); };
  Posteriors result{{f_.log_odds, std::vector<ResiduePosterior>(L + 1)},
                    Grid<float>(L + 1, M + 1),
                    Grid<float>(L + 1, M + 1)};
  for (std::size_t i = 1; i <= L; ++i) {
    const SpecialStates &before = f_.special[i - 1], &after = b_.special[i];
    const double odds = target_.model.flank[target_[i]];
    result.residues[i] = {.n = posterior(before.n + log(target_.flanks.nn * odds) + after.n),
                          .j = posterior(before.j + log(target_.flanks.jj * odds) + after.j),
                          .c = posterior(before.c + log(target_.flanks.cc * odds) + after.c),
                          .begin = posterior(before.b + b_.special[i - 1].b),
                          .end = posterior(f_.special[i].e + after.e)};
    for (std::size_t k = 1; k <= M; ++k) {
      result.match[i][k] = posterior(f_.match[i][k] + b_.match[i][k]);
      result.insert[i][k] = posterior(f_.insert[i][k] + b_.insert[i][k]);
    }
  }
  SilentPaths(target_).add_posteriors(f_.log_odds, result.residues);
  return result;
}

/// Counts the emission of x_i at node k, the transitions into it, and what follows it silently.
void Matrices::count_cell(std::size_t i, std::size_t k, double weight, Tally& tally) const {
  const Model& model = target_.model;
  const auto count = [&](double log_odds) { return weight * share(log_odds, f_.log_odds); };
  const Code x = target_[i];

  const double to_match = log(model.match[k][x]) + b_.match[i][k];
  tally.match[k][x] += count(f_.match[i][k] + b_.match[i][k]);
  tally.first_match[k] += count(f_.special[i - 1].b + target_.routes.entry[k].total + to_match);
  tally.last_match[k] += count(f_.match[i][k] + target_.routes.exit[k].total + b_.special[i].e);
  if (k > 1) {
    const Transitions& t = model.transitions[k - 1];
    Transitions& counts = tally.transitions[k - 1];
    counts.mm += count(f_.match[i - 1][k - 1] + log(t.mm) + to_match);
    counts.im += count(f_.insert[i - 1][k - 1] + log(t.im) + to_match);
    counts.dm += count(f_.deletion[i - 1][k - 1] + log(t.dm) + to_match);
    counts.md += count(f_.match[i][k - 1] + log(t.md) + b_.deletion[i][k]);
    counts.dd += count(f_.deletion[i][k - 1] + log(t.dd) + b_.deletion[i][k]);
  }
  if (k < model.length()) {
    const Transitions& t = model.transitions[k];
    const double to_insert = log(model.insert_odds(k, x)) + b_.insert[i][k];
    tally.insert[k][x] += count(f_.insert[i][k] + b_.insert[i][k]);
    tally.transitions[k].mi += count(f_.match[i - 1][k] + log(t.mi) + to_insert);
    tally.transitions[k].ii += count(f_.insert[i - 1][k] + log(t.ii) + to_insert);
  }
}

double Matrices::add_counts(double weight, Tally& tally) const {
  if (f_.log_odds == log_zero) return log_zero;
  double later_hits = 0;
  for (std::size_t i = 1; i <= target_.length(); ++i) {
    for (std::size_t k = 1; k <= target_.model.length(); ++k) {
      count_cell(i, k, weight, tally);
    }
    later_hits += share(f_.special[i].j + log(target_.flanks.jb) + b_.special[i].b, f_.log_odds);
  }
  tally.add_flanks(target_, posteriors(), later_hits, weight);
  return f_.log_odds;
}

ViterbiPath viterbi_path(const Target& target) {
  MatrixRows rows(target, Algorithm::viterbi);
  return best_path(rows, target, log_weights(target.model, target.routes, Algorithm::viterbi),
                   rows.core_log_odds());
}

double sample_paths(const Target& target, const Draws& draws) {
  MatrixRows rows(target, Algorithm::forward);
  return draw_paths(rows, target, log_weights(target.model, target.routes, Algorithm::forward),
                    rows.core_log_odds(), draws);
}

}  // namespace stripehmm::decode::reference
