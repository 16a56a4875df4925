#include "stripehmm/baum_welch.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "io/text.hpp"
#include "stripehmm/coefficients.hpp"
#include "stripehmm/error.hpp"
#include "train/blocks.hpp"
#include "train/start.hpp"
#include "train/update.hpp"

namespace stripehmm {
namespace {

using training::Updater;

constexpr std::size_t most_iterations = 1000;
// Shares of the objective: a gain that counts as none, and the most that float kernels can be off.
constexpr double converged_gain = 1e-6, rounding = 2e-6;

// Updates the match emissions of each node in turn.
using Sweep = std::function<void(Profile&, const ModeOptions&, const Updater&)>;

TrainingStep iterate(Profile start, const CountSource& source, const Sweep& sweep,
                     const BaumWelchOptions& options, const StepCallback& on_step) {
  training::require_trainable(options);
  const ModeOptions mode = training::adopt_mode(start, options.mode);
  const Updater updater(start, mode.mode, options);
  TrainingStep step{.profile = std::move(start)};
  Profile& profile = step.profile;
  SummedCounts sums;
  const auto count = [&] {
    sums = {Counts(profile.alphabet, profile.length())};
    sums.add(source(profile, mode));  // This checks the shape.
    if (!std::isfinite(sums.log_prob)) throw Error("the model cannot emit all of the sequences");
  };

  TrainingStep shown;
  for (;; ++step.iteration) {
    count();
    step.log_prob = sums.log_prob;
    step.log_prior = updater.log_prior(profile);
    const double gain = step.objective() - shown.objective();
    const double size = std::abs(step.log_prob) + std::abs(step.log_prior);
    // Near a maximum, rounding can outweigh the gain. The better model then stands.
    if (step.iteration == 0 || gain >= 0 || gain < -rounding * size) shown = step;
    shown.iteration = step.iteration;
    if (on_step) on_step(shown);
    if (step.iteration == options.iterations.value_or(most_iterations)) return shown;
    if (!options.iterations && step.iteration > 0 && gain <= converged_gain * size) return shown;

    updater.update_shared(profile, sums.counts);
    if (options.schedule == Schedule::conditional) {
      sweep(profile, mode, updater);
      continue;
    }
    if (options.schedule == Schedule::shared_first) count();
    for (std::size_t k = 1; k <= profile.length(); ++k) {
      updater.update_node(profile, k, sums.counts.match[k]);
    }
  }
}

}  // namespace

SummedCounts sum_counts(const Profile& profile, const ModeOptions& mode,
                        std::span<const Sequence> sequences, const CountOptions& options) {
  constexpr std::size_t block_residues = 8192;  // A block has a fixed cost of some 100 residues.
  const PreparedProfile prepared(profile, mode, options.isa);
  const std::vector<Residues> all = training::residues_of(sequences);
  std::vector<Workspace> workspaces = training::workspaces_for(options.threads);
  SummedCounts total{Counts(profile.alphabet, profile.length())};
  std::size_t done = 0;
  training::for_blocks(
      all, block_residues, options.threads,
      [&](std::span<const Residues> block, std::size_t worker) {
        Counts counts(profile.alphabet, profile.length());
        std::vector<Score> scores =
            add_counts(prepared, block, {}, counts, workspaces[worker], {.kernel = options.kernel});
        return std::pair(std::move(counts), std::move(scores));
      },
      [&](const std::pair<Counts, std::vector<Score>>& block) {
        total.counts.add(block.first);
        for (const Score& score : block.second) {
          if (std::isinf(score.log_prob)) {
            throw Error(
                fmt::format("profile {} cannot emit sequence {}, so cannot be trained on it",
                            detail::quoted(profile.name), detail::quoted(sequences[done].name)));
          }
          total.log_prob += score.log_prob;
          ++done;
        }
      });
  return total;
}

TrainingStep baum_welch(Profile start, std::span<const Sequence> sequences,
                        const BaumWelchOptions& options, const CountOptions& counting,
                        const StepCallback& on_step) {
  if (sequences.empty()) throw Error("there are no sequences to train on");
  const std::vector<Residues> all = training::residues_of(sequences);
  const auto source = [&](const Profile& profile, const ModeOptions& mode) {
    return sum_counts(profile, mode, sequences, counting);
  };
  Workspace workspace;
  const auto sweep = [&](Profile& profile, const ModeOptions& mode, const Updater& updater) {
    NodeSweep nodes(
        PreparedProfile(profile, mode, counting.isa), all,
        {.kernel = counting.kernel, .threads = counting.threads, .workspace = &workspace});
    for (; !nodes.done(); nodes.advance(profile.match[nodes.node()])) {
      const Grid<double>& letters = nodes.coefficients().letters;
      std::vector<double> counts(letters.columns());
      for (std::size_t n = 0; n < letters.rows(); ++n) {
        for (std::size_t a = 0; a < counts.size(); ++a) counts[a] += letters[n][a];
      }
      for (std::size_t a = 0; a < counts.size(); ++a) counts[a] *= profile.match[nodes.node()][a];
      updater.update_node(profile, nodes.node(), counts);
    }
  };
  return iterate(std::move(start), source, sweep, options, on_step);
}

TrainingStep baum_welch(Profile start, const CountSource& source, const BaumWelchOptions& options,
                        const StepCallback& on_step) {
  if (options.schedule == Schedule::conditional) {
    throw Error("the conditional schedule needs the sequences, and cannot run on summed counts");
  }
  return iterate(std::move(start), source, {}, options, on_step);
}

}  // namespace stripehmm
