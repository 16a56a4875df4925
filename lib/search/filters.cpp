#include "stripehmm/filters.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <numeric>

#include "search/filter_memory.hpp"
#include "search/quantise.hpp"
#include "stripehmm/error.hpp"

namespace stripehmm {
namespace detail {

struct FilterTables {
  FilterTables(const Profile& profile, const LocalScores& local, Isa isa)
      : kernels(filter_kernels(isa)), alphabet(profile.alphabet), bias(profile) {
    stripe(ByteScores(local));
    stripe(WordScores(local));
  }

  const simd::FilterKernels& kernels;
  Alphabet alphabet;
  BiasModel bias;

  ByteScale scale;
  std::size_t byte_vectors = 0;
  AlignedVector<std::uint8_t> costs;

  std::size_t word_vectors = 0;
  AlignedVector<std::int16_t> scores, transitions, deletion_gain, lane_dd;

 private:
  void stripe(const ByteScores& bytes) {
    const std::size_t M = bytes.match.rows() - 1, V = kernels.vector_bytes;
    const std::size_t Q = byte_vectors = (M + V - 1) / V;
    scale = bytes.scale;
    costs.assign(bytes.match.columns() * Q * V, 255);
    for (std::size_t k = 1; k <= M; ++k) {
      const std::size_t q = (k - 1) % Q, z = (k - 1) / Q;
      for (std::size_t code = 0; code < bytes.match.columns(); ++code) {
        costs[(code * Q + q) * V + z] =
            static_cast<std::uint8_t>(scale.offset - bytes.match[k][code]);
      }
    }
  }

  void stripe(const WordScores& words) {
    using namespace simd;
    const auto word = [](int sum) {
      return static_cast<std::int16_t>(std::clamp<int>(sum, viterbi_zero, viterbi_overflow));
    };
    const std::size_t M = words.match.rows() - 1, V = kernels.vector_bytes / 2;
    const std::size_t Q = word_vectors = (M + V - 1) / V;
    scores.assign(words.match.columns() * Q * V, viterbi_zero);
    transitions.assign(Q * vit_weights * V, viterbi_zero);
    lane_dd.assign(V, 0);
    for (std::size_t k = 1; k <= M; ++k) {
      const std::size_t q = (k - 1) % Q, z = (k - 1) / Q;
      for (std::size_t code = 0; code < words.match.columns(); ++code) {
        scores[(code * Q + q) * V + z] = words.match[k][code];
      }
      const auto set = [&](ViterbiWeight which, int weight) {
        transitions[(q * vit_weights + which) * V + z] = word(weight);
      };
      const WordScores::Node& node = words.nodes[k];
      set(vit_entry, node.entry);
      set(vit_mm, node.mm);
      set(vit_mim, node.mi + node.im);
      set(vit_ii, node.ii);
      set(vit_md, node.md);
      set(vit_dm, node.dm);
      set(vit_dd, node.dd);
      set(vit_carry, lane_dd[z] + node.dm);
      lane_dd[z] = word(lane_dd[z] + node.dd);
    }
    deletion_gain.assign(V, viterbi_zero);
    int gain = viterbi_zero;  // From D_k on.
    for (std::size_t k = M - 1; k >= 1; --k) {
      gain = std::max(words.nodes[k].dm - words.nodes[k + 1].entry, words.nodes[k].dd + gain);
      if ((k - 1) % Q == 0) deletion_gain[(k - 1) / Q] = word(gain);
    }
  }
};

}  // namespace detail

namespace {

template <class Vector>
auto* at_least(Vector& memory, std::size_t size) {
  if (memory.size() < size) memory.resize(size);
  return memory.data();
}

// The weights of the bias filter's two states.
struct TwoStates {
  double plain, biased;

  // Divides both by a power of two near their sum, and returns its exponent.
  int rescale() {
    int exponent = 0;
    const double sum = plain + biased;
    const double factor = std::frexp(sum, &exponent) / sum;
    plain *= factor;
    biased *= factor;
    return exponent;
  }
};

}  // namespace

FilterWorkspace::FilterWorkspace() : scratch_(std::make_unique<detail::FilterScratch>()) {}
FilterWorkspace::FilterWorkspace(FilterWorkspace&&) noexcept = default;
FilterWorkspace& FilterWorkspace::operator=(FilterWorkspace&&) noexcept = default;
FilterWorkspace::~FilterWorkspace() = default;

double null_nats(std::size_t target_length) {
  const auto L = static_cast<double>(target_length);
  return target_length == 0 ? 0 : -L * std::log1p(1 / L) - std::log1p(L);
}

Filters::Filters(const Profile& profile, Isa isa)
    : tables_(std::make_shared<detail::FilterTables>(profile, detail::LocalScores(profile), isa)) {}

double Filters::msv_nats(Residues residues, FilterWorkspace& workspace) const {
  const detail::FilterTables& t = *tables_;
  validate(t.alphabet, residues);
  const int move_cost = detail::ByteScale::move_cost(residues.size());
  const int end = t.kernels.msv(
      {.vectors = t.byte_vectors,
       .costs = t.costs.data(),
       .offset = t.scale.offset,
       .entry_cost = t.scale.entry_cost + move_cost,
       .residues = residues.data(),
       .length = residues.size(),
       .row = at_least(workspace.scratch().bytes, t.byte_vectors * t.kernels.vector_bytes)});
  return t.scale.nats(end, move_cost);
}

double Filters::viterbi_nats(Residues residues, FilterWorkspace& workspace) const {
  double nats = 0;
  viterbi_nats({&residues, 1}, {&nats, 1}, workspace);
  return nats;
}

// The kernel takes two sequences at a time, and is fastest when their lengths are close.
void Filters::viterbi_nats(std::span<const Residues> sequences, std::span<double> nats,
                           FilterWorkspace& workspace) const {
  if (sequences.size() != nats.size()) throw Error("each sequence needs a place for its score");
  const detail::FilterTables& t = *tables_;
  std::vector<std::size_t>& order = workspace.scratch().order;
  order.resize(sequences.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, std::greater{}, [&](std::size_t n) { return sequences[n].size(); });
  std::int16_t* const rows =
      at_least(workspace.scratch().words, 2 * t.word_vectors * t.kernels.vector_bytes);
  for (std::size_t first = 0; first < order.size(); first += 2) {
    const std::size_t count = std::min<std::size_t>(2, order.size() - first);
    std::array<simd::ViterbiTarget, 2> targets{};
    for (std::size_t n = 0; n < count; ++n) {
      const Residues residues = sequences[order[first + n]];
      validate(t.alphabet, residues);
      targets[n] = {residues.data(), residues.size(), detail::WordScores::move(residues.size())};
    }
    t.kernels.viterbi({.vectors = t.word_vectors,
                       .scores = t.scores.data(),
                       .transitions = t.transitions.data(),
                       .deletion_gain = t.deletion_gain.data(),
                       .lane_dd = t.lane_dd.data(),
                       .targets = targets.data(),
                       .rows = rows});
    for (std::size_t n = 0; n < count; ++n) {
      nats[order[first + n]] = detail::WordScores::nats(targets[n].largest_end, targets[n].move);
    }
  }
}

// One step waits for the last, so Forward and Backward run side by side and meet in the middle.
// Both hold the weights of the states at a residue, before its emission.
double Filters::biased_null_nats(Residues residues) const {
  constexpr std::size_t steps_in_range = 64;
  const detail::BiasModel& model = tables_->bias;
  validate(tables_->alphabet, residues);
  if (residues.empty()) return 0;
  const double leave_plain = 1 / (static_cast<double>(residues.size()) + 1);
  const double stay_plain = 1 - leave_plain, stay = model.stay, leave = 1 - stay;
  const double* const odds = model.odds.data();

  const auto forward_step = [&](TwoStates f, Code x) -> TwoStates {
    return {f.plain * stay_plain + f.biased * (odds[x] * leave),
            f.plain * leave_plain + f.biased * (odds[x] * stay)};
  };
  TwoStates forward{1 - detail::BiasModel::start, detail::BiasModel::start}, backward{1, 1};
  std::size_t left = 0, right = residues.size() - 1;
  double exponent = 0;
  if (right % 2 == 1) forward = forward_step(forward, residues[left++]);
  while (left < right) {
    const std::size_t stop = left + std::min(steps_in_range, (right - left) / 2);
    for (; left < stop; ++left, --right) {
      forward = forward_step(forward, residues[left]);
      const double emission = odds[residues[right]];
      backward = {backward.plain * stay_plain + backward.biased * (emission * leave_plain),
                  backward.plain * leave + backward.biased * (emission * stay)};
    }
    exponent += forward.rescale() + backward.rescale();
  }
  const double total =
      forward.plain * backward.plain + forward.biased * odds[residues[left]] * backward.biased;
  return std::log(total) + exponent * std::numbers::ln2 + null_nats(residues.size());
}

}  // namespace stripehmm
