// Baum-Welch at a fixed length, from a given start. See docs/training.md.
// A round of counts takes O(M) time for each residue. Threads may share every argument.
#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "stripehmm/counts.hpp"
#include "stripehmm/export.hpp"
#include "stripehmm/isa.hpp"
#include "stripehmm/model.hpp"
#include "stripehmm/prior.hpp"
#include "stripehmm/profile.hpp"
#include "stripehmm/score.hpp"
#include "stripehmm/sequence.hpp"

namespace stripehmm {

/// The steps of one iteration, each from fresh counts.
enum class Schedule {
  joint,         ///< Everything at once.
  shared_first,  ///< Everything but the match emissions; then those.
  conditional,   ///< Everything but the match emissions; then those of each node in turn.
};

/// Distributions as a profile's file has them. So in a bracket profile `begin` includes swentry,
/// and `match_transitions` swexit.
enum class Group {
  match_emissions,
  match_transitions,
  insert_transitions,
  delete_transitions,
  insert_emissions,
  begin,
  swentry,
  swexit,
  z_loop,
  w_loop,
  n_loop,
  c_loop,
};

/// A group that training leaves as it is.
struct Fixed {
  Group group = Group::match_emissions;
  /// The first and the last node, for a group that belongs to nodes. Default: all.
  std::optional<std::pair<std::size_t, std::size_t>> nodes;
};

/// Reads "swexit", "match-emissions:7" or "insert-transitions:3-9". Throws Error, listing the
/// names.
STRIPEHMM_API Fixed parse_fixed(std::string_view text);

/// How counts are computed. `threads` never changes a result.
struct CountOptions {
  std::size_t threads = 1;
  Kernel kernel = Kernel::automatic;
  Isa isa = widest_isa();
};

inline constexpr std::size_t max_iterations = 1'000'000;

struct BaumWelchOptions {
  /// Default: a bracket profile's own mode, and `swentry` for the others. Its `swentry` and
  /// `swexit` are starting values. Local mode, multiple hits and aggregate exit are refused.
  ModeOptions mode;
  Schedule schedule = Schedule::joint;
  /// Up to `max_iterations`. Default: until one gains under a millionth of the objective, and at
  /// most 1,000.
  std::optional<std::size_t> iterations;
  /// Default: `standard_prior`. `Prior{}` is none.
  std::optional<Prior> prior;
  std::vector<Fixed> fixed;
  /// Keeps B->Z = M->W. B->Z starts at M->W's value, or the reverse if B->Z is fixed.
  bool tied = false;
};

/// The model after `iteration` updates.
struct TrainingStep {
  std::size_t iteration = 0;
  /// It scores as it will when saved, but is not calibrated: see `finish_profile`.
  Profile profile;
  double log_prob = 0;   ///< The sum of ln P(sequence | model), in nats.
  double log_prior = 0;  ///< Of the distributions that are trained, up to a constant.

  double objective() const { return log_prob + log_prior; }
};

/// Gets the start and each step after it, on the caller's thread. An exception ends the run.
using StepCallback = std::function<void(const TrainingStep&)>;

/// All that an update needs to know of the sequences. The sums of the parts of a set add up to the
/// sum of the whole.
struct SummedCounts {
  Counts counts;
  double log_prob = 0;

  void add(const SummedCounts& other) {
    counts.add(other.counts);
    log_prob += other.log_prob;
  }
};

/// Throws Error, naming it, at a sequence that the model cannot emit; and past `max_threads`.
STRIPEHMM_API SummedCounts sum_counts(const Profile& profile, const ModeOptions& mode,
                                      std::span<const Sequence> sequences,
                                      const CountOptions& options = {});

/// Gives what `sum_counts` would for all the sequences, wherever they are.
using CountSource = std::function<SummedCounts(const Profile&, const ModeOptions&)>;

/// Returns the last step. The objective never falls, and a zero stays zero. A HMMER2 start becomes
/// a HMMER3 profile. Throws Error for options that the start cannot be trained with, for no
/// sequences, and as `sum_counts` does.
STRIPEHMM_API TrainingStep baum_welch(Profile start, std::span<const Sequence> sequences,
                                      const BaumWelchOptions& options = {},
                                      const CountOptions& counting = {},
                                      const StepCallback& on_step = {});

/// The same on counts from the caller, who is asked once for the start and then once an iteration
/// (`joint`) or twice (`shared_first`). `conditional` is refused: it needs the sequences.
STRIPEHMM_API TrainingStep baum_welch(Profile start, const CountSource& source,
                                      const BaumWelchOptions& options = {},
                                      const StepCallback& on_step = {});

}  // namespace stripehmm
