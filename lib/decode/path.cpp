#include "stripehmm/path.hpp"

#include <array>
#include <cmath>

#include "decode/logs.hpp"

namespace stripehmm {
namespace {

using decode::log_zero;

/// The third word of Bob Jenkins' 96-bit mix: nine rounds, each of which changes the next word.
std::uint32_t mix(std::array<std::uint32_t, 3> words) {
  constexpr std::array shifts{13, 8, 13, 12, 16, 5, 3, 10, 15};
  for (std::size_t round = 0; round < shifts.size(); ++round) {
    const std::uint32_t previous = words[(round + 2) % 3];
    std::uint32_t& word = words[round % 3];
    word -= words[(round + 1) % 3] + previous;
    word ^= round % 3 == 1 ? previous << shifts[round] : previous >> shifts[round];
  }
  return words[2];
}

double transition(const Transitions& t, State from, State to) {
  const std::array<std::array<double, 3>, 3> table{
      {{t.mm, t.mi, t.md}, {t.im, t.ii, 0}, {t.dm, 0, t.dd}}};
  return table[static_cast<std::size_t>(from)][static_cast<std::size_t>(to)];
}

/// From B to E, for a hit that begins after residue i. Moves i to its last residue.
double hit_log_odds(const Model& model, Residues residues, const PathHit& hit,
                    std::span<const Step> steps, std::size_t& i) {
  const std::size_t M = model.length();
  double total = 0;
  Step last{State::match, 0, 0};  // B is node 0's match state.
  for (const Step& step : steps) {
    const bool emits = step.state != State::deletion;
    if (emits) ++i;
    if (step.node < 1 || step.node > M || step.residue != i || i > residues.size()) return log_zero;
    if (last.node == 0 && hit.direct_entry) {
      if (step.state != State::match) return log_zero;
      total += model.log_entry[step.node];
    } else {
      if (step.node != last.node + (step.state == State::insert ? 0 : 1)) return log_zero;
      total += std::log(transition(model.transitions[last.node], last.state, step.state));
    }
    if (emits) {
      const Code x = residues[i - 1];
      total += std::log(step.state == State::match ? model.match[step.node][x]
                                                   : model.insert_odds(step.node, x));
    }
    last = step;
  }
  if (last.state == State::insert) return log_zero;
  if (hit.direct_exit != (last.node < M)) return log_zero;
  if (!hit.direct_exit) return total;
  if (last.state == State::match) return total + model.log_exit[last.node];
  if (!model.deletes_exit) return log_zero;
  return total;
}

}  // namespace

Random::Random(std::uint32_t seed) : state_(mix({seed, 87654321, 12345678})) {
  if (state_ == 0) state_ = 42;
}

double path_log_odds(const Model& model, Residues residues, const Path& path,
                     std::optional<std::size_t> target_length) {
  validate(model.alphabet, residues);
  residues = model.scored_part(residues);
  const Flanks flanks = model.flanks(target_length.value_or(residues.size()));
  if (path.hits.empty()) return log_zero;

  double total = 0;
  std::size_t i = 0;
  const auto emit_until = [&](std::size_t end, double loop) {
    for (; i < end; ++i) total += std::log(loop * model.flank[residues[i]]);
  };
  for (const PathHit& hit : path.hits) {
    if (hit.step_count == 0 || hit.first_step + hit.step_count > path.steps.size()) return log_zero;
    const auto steps = path.steps_of(hit);
    const std::size_t start = steps[0].residue - (steps[0].state == State::deletion ? 0 : 1);
    if (start < i || start > residues.size()) return log_zero;
    const bool first = &hit == path.hits.data();
    emit_until(start, first ? flanks.nn : flanks.jj);
    total += std::log(first ? flanks.nb : flanks.ej * flanks.jb);
    total += hit_log_odds(model, residues, hit, steps, i);
    if (i == start && model.hits == Hits::multi) return log_zero;
  }
  emit_until(residues.size(), flanks.cc);
  return total + std::log(flanks.ec * flanks.ct);
}

}  // namespace stripehmm
