// The filters as they are defined: node by node, clamped after every operation.
#include <algorithm>
#include <cmath>

#include "search/quantise.hpp"
#include "simd/filter_kernels.hpp"
#include "stripehmm/filters.hpp"

namespace stripehmm::reference {
namespace {

double msv(const detail::ByteScores& scores, Residues residues) {
  const auto byte = [](int value) { return std::clamp(value, 0, 255); };
  const detail::ByteScale& scale = scores.scale;
  const int move_cost = detail::ByteScale::move_cost(residues.size());
  std::vector<int> row(scores.match.rows(), 0);
  int j = 0, largest_end = 0;
  for (const Code x : residues) {
    const int b = byte(std::max(simd::msv_base, j) - move_cost - scale.entry_cost);
    for (std::size_t k = row.size() - 1; k >= 1; --k) {
      const int cost = scale.offset - scores.match[k][x];
      row[k] = byte(byte(std::max(row[k - 1], b) + scale.offset) - cost);
    }
    const int e = std::ranges::max(row);
    largest_end = std::max(largest_end, e);
    j = std::max(j, e - simd::msv_exit_cost);
  }
  return scale.nats(largest_end, move_cost);
}

double viterbi(const detail::WordScores& scores, Residues residues) {
  static constexpr int zero = simd::viterbi_zero;
  const auto add = [](int a, int b) {
    return std::clamp<int>(a + b, zero, simd::viterbi_overflow);
  };
  struct Cell {
    int m = zero, i = zero, d = zero;
  };
  const int move = detail::WordScores::move(residues.size());
  std::vector<Cell> before(scores.nodes.size()), now = before;
  int j = zero, largest_end = zero;
  for (const Code x : residues) {
    const int b = add(std::max(simd::viterbi_base, j), move);
    for (std::size_t k = 1; k < now.size(); ++k) {
      const auto &from = scores.nodes[k - 1], &node = scores.nodes[k];
      const Cell diagonal = before[k - 1];
      const int best = std::max({add(b, node.entry), add(diagonal.m, from.mm),
                                 add(diagonal.i, from.im), add(diagonal.d, from.dm)});
      now[k] = {.m = add(best, scores.match[k][x]),
                .i = std::max(add(before[k].m, node.mi), add(before[k].i, node.ii)),
                .d = std::max(add(now[k - 1].m, from.md), add(now[k - 1].d, from.dd))};
      largest_end = std::max(largest_end, now[k].m);
    }
    j = add(largest_end, -simd::viterbi_exit_cost);
    before.swap(now);
  }
  return detail::WordScores::nats(largest_end, move);
}

double biased_null(const detail::BiasModel& model, Residues residues) {
  const double leave_plain = 1 / (static_cast<double>(residues.size()) + 1);
  double plain = 1 - detail::BiasModel::start, biased = detail::BiasModel::start;
  double nats = null_nats(residues.size());
  for (const Code x : residues) {
    const double total = plain + biased * model.odds[x];
    nats += std::log(total);
    plain /= total;
    biased = plain * leave_plain + (biased * model.odds[x] / total) * model.stay;
    plain = 1 - biased;
  }
  return nats;
}

template <class Tables>
std::vector<double> score_all(Alphabet alphabet, const Tables& tables,
                              std::span<const Residues> sequences,
                              double (*score)(const Tables&, Residues)) {
  std::vector<double> nats;
  for (const Residues residues : sequences) {
    validate(alphabet, residues);
    nats.push_back(score(tables, residues));
  }
  return nats;
}

}  // namespace

std::vector<double> msv_nats(const Profile& profile, std::span<const Residues> sequences) {
  const detail::ByteScores scores{detail::LocalScores(profile)};
  return score_all(profile.alphabet, scores, sequences, msv);
}

std::vector<double> viterbi_nats(const Profile& profile, std::span<const Residues> sequences) {
  const detail::WordScores scores{detail::LocalScores(profile)};
  return score_all(profile.alphabet, scores, sequences, viterbi);
}

std::vector<double> biased_null_nats(const Profile& profile, std::span<const Residues> sequences) {
  validate(profile);
  return score_all(profile.alphabet, detail::BiasModel(profile), sequences, biased_null);
}

}  // namespace stripehmm::reference
