// Optimal accuracy (Holmes and Durbin 1998): Viterbi's recurrence, in which an emitting state adds
// its posterior and a transition adds nothing, unless it is closed.
#include <algorithm>
#include <array>

#include "decode/accuracy.hpp"
#include "decode/logs.hpp"
#include "decode/reference.hpp"

namespace stripehmm::decode::reference {
namespace {

constexpr double unreachable = log_zero;

double pass(double accuracy, double weight) {
  if (weight > 0) return accuracy;
  return unreachable;
}
double pass(double accuracy, const Route& route) {
  return pass(accuracy, route.direct_share + route.wing_share);
}

/// Fills the matrix, and is its chooser. Options are listed in the order in which they win ties.
class AccuracyMatrix : public LikelierRoutes {
 public:
  AccuracyMatrix(const Target& target, const Posteriors& posteriors)
      : LikelierRoutes(target),
        posteriors_(posteriors),
        match_(target.length() + 1, target.model.length() + 1, unreachable),
        insert_(match_),
        deletion_(match_),
        special_(target.length() + 1,
                 {0, pass(0, target.flanks.nb), unreachable, unreachable, unreachable}) {
    for (std::size_t i = 1; i <= target.length(); ++i) fill_row(i);
  }

  bool has_path() const { return special_.back().c > unreachable; }

  bool c_from_end(std::size_t i) const { return first_best(into_c(i)) == 0; }
  bool j_from_end(std::size_t i) const { return first_best(into_j(i)) == 0; }
  bool b_from_n(std::size_t i) const { return first_best(into_b(i)) == 0; }

  Origin before_match(std::size_t i, std::size_t k) const {
    return static_cast<Origin>(first_best(into_match(i, k)));
  }
  Origin before_insert(std::size_t i, std::size_t k) const {
    return static_cast<Origin>(first_best(into_insert(i, k)));
  }
  Origin before_deletion(std::size_t i, std::size_t k) const {
    return first_best(into_deletion(i, k)) == 0 ? Origin::match : Origin::deletion;
  }

  Exit before_end(std::size_t i) const {
    std::uint32_t last = 0;
    for_each_exit(target_.model.length(), [&](Origin, std::uint32_t k) {
      if (pass(match_[i][k], target_.routes.exit[k]) == special_[i].e) last = k;
    });
    return exit_from(last);
  }

 private:
  using Two = std::array<double, 2>;

  static std::ptrdiff_t first_best(const auto& options) {
    return std::ranges::max_element(options) - options.begin();
  }

  std::array<double, 4> into_match(std::size_t i, std::size_t k) const {
    const Transitions& t = target_.model.transitions[k - 1];
    return {pass(match_[i - 1][k - 1], t.mm), pass(insert_[i - 1][k - 1], t.im),
            pass(deletion_[i - 1][k - 1], t.dm), pass(special_[i - 1].b, target_.routes.entry[k])};
  }
  Two into_insert(std::size_t i, std::size_t k) const {
    const Transitions& t = target_.model.transitions[k];
    return {pass(match_[i - 1][k], t.mi), pass(insert_[i - 1][k], t.ii)};
  }
  Two into_deletion(std::size_t i, std::size_t k) const {
    const Transitions& t = target_.model.transitions[k - 1];
    return {pass(match_[i][k - 1], t.md), pass(deletion_[i][k - 1], t.dd)};
  }
  Two into_c(std::size_t i) const {
    return {pass(special_[i].e, target_.flanks.ec),
            pass(special_[i - 1].c, target_.flanks.cc) + posteriors_.residues[i].c};
  }
  Two into_j(std::size_t i) const {
    return {pass(special_[i].e, target_.flanks.ej),
            pass(special_[i - 1].j, target_.flanks.jj) + posteriors_.residues[i].j};
  }
  Two into_b(std::size_t i) const {
    return {pass(special_[i].n, target_.flanks.nb), pass(special_[i].j, target_.flanks.jb)};
  }

  void fill_row(std::size_t i) {
    SpecialStates& special = special_[i];
    for (std::size_t k = 1; k <= target_.model.length(); ++k) {
      match_[i][k] = std::ranges::max(into_match(i, k)) + posteriors_.match[i][k];
      insert_[i][k] = std::ranges::max(into_insert(i, k)) + posteriors_.insert[i][k];
      deletion_[i][k] = std::ranges::max(into_deletion(i, k));
      special.e = std::max(special.e, pass(match_[i][k], target_.routes.exit[k]));
    }
    special.n = pass(special_[i - 1].n, target_.flanks.nn) + posteriors_.residues[i].n;
    special.j = std::ranges::max(into_j(i));
    special.c = std::ranges::max(into_c(i));
    special.b = std::ranges::max(into_b(i));
  }

  const Posteriors& posteriors_;
  Grid<double> match_, insert_, deletion_;
  std::vector<SpecialStates> special_;
};

}  // namespace

AccuratePath optimal_accuracy_path(const Target& target, const Posteriors& all) {
  const std::size_t L = target.length(), M = target.model.length();
  AccuratePath result{.log_odds = all.log_odds,
                      .posterior = std::vector<float>(L + 1),
                      .match_usage = std::vector<float>(M + 1)};
  if (all.log_odds == log_zero) return result;

  for (std::size_t k = 1; k <= M; ++k) {
    double usage = 0;
    for (std::size_t i = 1; i <= L; ++i) usage += all.match[i][k];
    result.match_usage[k] = static_cast<float>(usage);
  }
  const AccuracyMatrix matrix(target, all);
  if (matrix.has_path()) trace_back(matrix, M, L, result.path);
  for (const auto& [state, k, i] : result.path.steps) {
    if (state == State::deletion) continue;
    result.posterior[i] = (state == State::match ? all.match : all.insert)[i][k];
  }
  finish_accurate_path(target, all.residues, result);
  return result;
}

}  // namespace stripehmm::decode::reference
