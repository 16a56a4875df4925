#include "search/quantise.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "model/emissions.hpp"
#include "simd/filter_kernels.hpp"

namespace stripehmm::detail {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

// HMMER takes the product in float, which decides the rare score that lies on a half. The bounds
// are in the form that compilers turn into vector code.
std::int16_t quantise(float nats, double per_nat, int lowest, int highest) {
  constexpr float under_half = 0.49999997F;
  float units = static_cast<float>(per_nat) * nats;
  units += std::copysign(under_half, units);
  units = units > static_cast<float>(lowest) ? units : static_cast<float>(lowest);
  units = units < static_cast<float>(highest) ? units : static_cast<float>(highest);
  return static_cast<std::int16_t>(units);
}

float nats_of(double odds) { return static_cast<float>(std::log(odds)); }

std::int16_t word(float nats) {
  return quantise(nats, WordScores::per_nat, simd::viterbi_zero, simd::viterbi_overflow);
}

int byte_cost(double probability) {
  return -quantise(nats_of(probability), ByteScale::per_nat, -255, 0);
}

double move_probability(std::size_t target_length) {
  return 3 / (static_cast<double>(target_length) + 3);
}

}  // namespace

std::span<const double> background_of(const Profile& profile) {
  const auto* bracket = std::get_if<BracketParameters>(&profile.own);
  return bracket ? bracket->insert : standard_background(profile.alphabet);
}

LocalScores::LocalScores(const Profile& source) : profile(source) {
  validate(profile);
  match = match_nats(profile.alphabet, profile.match, background_of(profile), filter_ambiguity);
}

int ByteScale::move_cost(std::size_t target_length) {
  return byte_cost(move_probability(target_length));
}

bool ByteScale::allows_empty_segment(int move_cost) const {
  return move_cost + entry_cost + simd::msv_exit_cost + offset < 127;
}

double ByteScale::nats(int largest_end, int move_cost) const {
  if (largest_end >= 255 - offset) return infinity;
  if (allows_empty_segment(move_cost)) {
    largest_end = std::max(largest_end, simd::msv_base - move_cost - entry_cost);
  }
  const int j = std::max(0, largest_end - simd::msv_exit_cost);
  return (j - move_cost - simd::msv_base) / per_nat - free_loops_nats;
}

ByteScores::ByteScores(const LocalScores& local)
    : match(local.match.rows(), local.match.columns()) {
  // 20 bits for one residue: only a background that all but lacks a letter gets there.
  constexpr int highest = 60;
  const auto M = static_cast<double>(local.profile.length());
  scale.entry_cost = byte_cost(2 / (M * (M + 1)));
  std::ranges::transform(local.match.values(), match.values().begin(), [](float nats) {
    return quantise(nats, ByteScale::per_nat, -255, highest);
  });
  std::int16_t largest = 0;  // Unlike std::ranges::max, this loop becomes vector code.
  for (const std::int16_t score : match.values()) largest = std::max(largest, score);
  scale.offset = largest;
  const auto lowest = static_cast<std::int16_t>(scale.offset - 255);
  for (std::int16_t& score : match.values()) score = std::max(score, lowest);
}

WordScores::WordScores(const LocalScores& local)
    : nodes(local.match.rows()), match(local.match.rows(), local.match.columns()) {
  // Only its transitions are read, so its emissions take the rule that needs no logs.
  const Model model =
      configure(local.profile, {.mode = filter_mode.mode, .ambiguity = Ambiguity::sum});
  const auto weight = [](double odds) { return word(nats_of(odds)); };
  std::ranges::transform(local.match.values(), match.values().begin(),
                         [](float nats) { return word(nats); });
  for (std::size_t k = 0; k < nodes.size(); ++k) {
    const Transitions& t = model.transitions[k];
    nodes[k] = {.entry = word(static_cast<float>(model.log_entry[k])),
                .mm = weight(t.mm),
                .im = weight(t.im),
                .dm = weight(t.dm),
                .mi = weight(t.mi),
                .ii = std::min<std::int16_t>(weight(t.ii), -1),  // No insert is free.
                .md = weight(t.md),
                .dd = weight(t.dd)};
  }
}

int WordScores::move(std::size_t target_length) {
  return word(nats_of(move_probability(target_length)));
}

double WordScores::nats(int largest_end, int move) {
  if (largest_end >= simd::viterbi_overflow) return infinity;
  const int c = largest_end - simd::viterbi_exit_cost;
  if (c <= simd::viterbi_zero) return -infinity;
  return (c + move - simd::viterbi_base) / per_nat - free_loops_nats;
}

BiasModel::BiasModel(const Profile& profile) : odds(code_count(profile.alphabet), 1) {
  // This bound keeps the kernel's doubles in range between two rescalings.
  constexpr double largest_odds = 1e4;
  const double mean_length = static_cast<double>(profile.length()) / 8;
  stay = mean_length / (mean_length + 1);
  const std::span<const double> background = background_of(profile);
  for (std::size_t code = 0; code < odds.size(); ++code) {
    const std::uint32_t letters = letters_of(profile.alphabet, static_cast<Code>(code));
    double biased = 0, plain = 0;
    for (std::size_t a = 0; a < background.size(); ++a) {
      if ((letters >> a & 1) == 0) continue;
      if (!profile.composition.empty()) biased += profile.composition[a];
      plain += background[a];
    }
    if (plain > 0) odds[code] = std::min(biased / plain, largest_odds);
  }
}

}  // namespace stripehmm::detail
