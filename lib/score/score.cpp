#include "stripehmm/score.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "score/attempt.hpp"
#include "stripehmm/error.hpp"
#include "stripehmm/reference.hpp"

namespace stripehmm {
namespace {

using detail::Attempt;
using detail::Layout;
using detail::Pending;

// Whether a group, sorted by length, is faster with one sequence to a lane than striped. Lanes all
// run to the longest target's end; a striped row pays for its padding, its scan and its sum.
bool lanes_pay(std::span<const Pending> group, std::size_t width, std::size_t M, std::size_t V) {
  constexpr double row_overhead = 12;  // In vectors.
  double residues = 0;
  for (const Pending& sequence : group) residues += static_cast<double>(sequence.scored.size());
  const auto rows = static_cast<double>(group.back().scored.size());
  const std::size_t lane_vectors = (M + 4) * (width / V), striped_vectors = M / V + 1;
  return rows * static_cast<double>(lane_vectors) <
         1.1 * residues * (static_cast<double>(striped_vectors) + row_overhead);
}

// Scores what it can of `sorted` in one arithmetic, and adds the rest to `left`.
void try_batch(Attempt attempt, const detail::Direction& direction, std::span<const Pending> sorted,
               std::span<Score> scores, std::vector<Pending>& left) {
  const auto settle = [&](const Pending& sequence, const std::optional<Score>& result) {
    if (result) {
      scores[sequence.index] = *result;
    } else {
      left.push_back(sequence);
    }
  };
  // From the long end, so that outliers are taken off singly until a full group pays.
  while (!sorted.empty()) {
    auto group = sorted.last(std::min(attempt.width(), sorted.size()));
    if (!group.empty() && attempt.fits_lanes(group.back().scored) &&
        lanes_pay(group, attempt.width(), direction.chain.length(), direction.kernels.lanes) &&
        attempt.has(Layout::lanes)) {
      std::array<std::optional<Score>, simd::max_width> results;
      attempt.lanes(group, results);
      for (std::size_t n = 0; n < group.size(); ++n) settle(group[n], results[n]);
    } else {
      group = sorted.last(1);
      settle(group[0],
             attempt.has(Layout::striped) ? attempt.striped(group[0].scored) : std::nullopt);
    }
    sorted = sorted.first(sorted.size() - group.size());
  }
}

}  // namespace

Score score(const PreparedProfile& profile, Residues residues, Workspace& workspace,
            const ScoreOptions& options) {
  if (options.kernel == Kernel::reference) {
    return reference::score(profile.model(), residues, options.algorithm);
  }
  const Residues scored = detail::checked_part(profile.model(), residues);
  const detail::Direction& direction = profile.tables().direction(options.algorithm);
  std::optional<Score> result;
  for (const simd::Arithmetic arithmetic : direction.ladder.rungs(options.kernel)) {
    Attempt attempt(direction, arithmetic, workspace.scratch());
    if (!result && direction.ladder.worth_trying(arithmetic, scored.size()) &&
        attempt.has(Layout::striped)) {
      result = attempt.striped(scored);
    }
  }
  if (!result) throw Error("the model has a weight that is not a number");
  return *result;
}

void score_batch(const PreparedProfile& profile, std::span<const Residues> sequences,
                 std::span<Score> scores, Workspace& workspace, const ScoreOptions& options) {
  if (sequences.size() != scores.size()) {
    throw Error(
        fmt::format("{} sequences need as many scores, not {}", sequences.size(), scores.size()));
  }
  if (options.kernel == Kernel::reference) {
    std::transform(sequences.begin(), sequences.end(), scores.begin(),
                   [&](Residues residues) { return score(profile, residues, workspace, options); });
    return;
  }
  const detail::Direction& direction = profile.tables().direction(options.algorithm);
  detail::Scratch& scratch = workspace.scratch();
  scratch.pending.clear();
  for (std::size_t n = 0; n < sequences.size(); ++n) {
    scratch.pending.push_back({detail::checked_part(profile.model(), sequences[n]), n});
  }
  for (const simd::Arithmetic arithmetic : direction.ladder.rungs(options.kernel)) {
    scratch.tried.clear();
    scratch.left.clear();
    for (const Pending& sequence : scratch.pending) {
      const bool worth = direction.ladder.worth_trying(arithmetic, sequence.scored.size());
      (worth ? scratch.tried : scratch.left).push_back(sequence);
    }
    detail::sort_by_length(scratch.tried);
    try_batch(Attempt(direction, arithmetic, scratch), direction, scratch.tried, scores,
              scratch.left);
    scratch.pending = scratch.left;
  }
  if (!scratch.pending.empty()) throw Error("the model has a weight that is not a number");
}

}  // namespace stripehmm
