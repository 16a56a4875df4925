#include "score/chain.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

namespace stripehmm::detail {
namespace {

constexpr double never = -std::numeric_limits<double>::infinity();

// Of two weights in log2.
double combine(bool sums, double a, double b) {
  const auto [low, high] = std::minmax(a, b);
  return sums && low > high - 64 ? high + std::log2(1 + std::exp2(low - high)) : high;
}

// log2 of the weights with which N emits the first i of L residues and C the rest, over all i.
double log2_all_splits(bool sums, const Flanks& flanks, std::size_t L) {
  if (L == 0) return 0;
  const auto [low, high] = std::minmax(flanks.nn, flanks.cc);
  const auto residues = static_cast<double>(L);
  const double best = residues * std::log2(high);
  if (!sums || low == 0) return best;
  if (low == high) return best + std::log2(residues + 1);
  const double log_ratio = std::log1p((low - high) / high);
  return best + std::log2(std::expm1((residues + 1) * log_ratio) / std::expm1(log_ratio));
}

}  // namespace

Chain::Chain(const Model& source, Algorithm algorithm)
    : model(&source),
      mirrored(algorithm == Algorithm::backward),
      sums(algorithm != Algorithm::viterbi),
      transitions(source.transitions),
      log2_entry(source.length() + 1, never),
      log2_exit(log2_entry) {
  const std::size_t M = length();
  const std::vector<Transitions>& t = source.transitions;

  double wing = std::log2(t[0].md);  // From B to D_k.
  for (std::size_t k = 1; k <= M; ++k) {
    double ordinary = std::log2(t[0].mm);
    if (k > 1 && wing > never) {
      ordinary = wing + std::log2(t[k - 1].dm);
      wing += std::log2(t[k - 1].dd);
    } else if (k > 1) {
      ordinary = never;
    }
    log2_entry[k] = combine(sums, source.log_entry[k] / std::numbers::ln2, ordinary);
  }
  log2_silent = wing;
  if (source.hits == Hits::multi) log2_silent = never;

  wing = log2_exit[M] = 0;  // From D_(k+1) to E.
  for (std::size_t k = M - 1; k >= 1; --k) {
    log2_exit[k] = combine(sums, source.log_exit[k] / std::numbers::ln2, std::log2(t[k].md) + wing);
    wing = combine(sums, std::log2(t[k].dd) + wing, source.deletes_exit ? 0 : never);
  }

  transitions[0] = {};
  if (!mirrored) return;
  for (std::size_t k = 1; k < M; ++k) {
    transitions[M - k] = {.mm = t[k].mm,
                          .mi = t[k].im,
                          .md = t[k].dm,
                          .im = t[k].mi,
                          .ii = t[k].ii,
                          .dm = t[k].md,
                          .dd = t[k].dd};
  }
  std::swap(log2_entry, log2_exit);
  std::reverse(log2_entry.begin() + 1, log2_entry.end());
  std::reverse(log2_exit.begin() + 1, log2_exit.end());
}

simd::Target Chain::target(Residues scored, std::size_t target_length) const {
  const Flanks f = model->flanks(target_length);
  if (!mirrored) return {scored.data(), 1, scored.size(), f};
  return {scored.empty() ? nullptr : &scored.back(),
          -1,
          scored.size(),
          {.nn = f.cc,
           .nb = f.ct * f.ec,
           .ec = f.nb,
           .ej = f.jb,
           .jj = f.jj,
           .jb = f.ej,
           .cc = f.nn,
           .ct = 1}};
}

double Chain::log_odds(double kernel_log2_odds, Residues scored, std::size_t target_length) const {
  double silent = log2_silent;
  if (silent > never) {
    const Flanks f = model->flanks(target_length);
    silent += std::log2(f.nb * f.ec * f.ct) + log2_all_splits(sums, f, scored.size());
    if (!model->flanks_emit(scored)) silent = never;
  }
  return combine(sums, kernel_log2_odds, silent) * std::numbers::ln2;
}

}  // namespace stripehmm::detail
