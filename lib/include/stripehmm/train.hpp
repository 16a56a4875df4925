// The whole job: unaligned sequences in, a profile out. See docs/training.md.
// A pass takes O(M) time for each residue. Threads may share every argument.
#pragma once

#include <optional>
#include <span>
#include <string>

#include "stripehmm/baum_welch.hpp"
#include "stripehmm/export.hpp"
#include "stripehmm/profile_writer.hpp"

namespace stripehmm {

struct TrainOptions {
  /// With a start, the run is `baum_welch`. Without one, the length and all else are learned from
  /// the sequences, and `plain.iterations` is a cap. If any other part of `plain` is set, or the
  /// format is bracket, what was learned is then the start of `baum_welch`.
  std::optional<Profile> start;
  BaumWelchOptions plain;
  CountOptions counting;
  /// Default: the start's, else HMMER3. A start of another kind is converted before training.
  std::optional<ProfileFormat> format;
  std::string name;  ///< Default: the start's, else "profile".
};

/// Returns the last step, with its profile finished. Throws Error as `baum_welch` does, for a start
/// in another alphabet, and if there is no residue to learn from.
STRIPEHMM_API TrainingStep train(Alphabet alphabet, std::span<const Sequence> sequences,
                                 const TrainOptions& options = {},
                                 const StepCallback& on_step = {});

/// The same for sequences that are elsewhere, and known by their counts. It needs a start.
STRIPEHMM_API TrainingStep train(const CountSource& source, std::size_t sequence_count,
                                 const TrainOptions& options, const StepCallback& on_step = {});

/// Makes the profile of a step ready to save. A HMMER3 profile is calibrated, gets a new consensus
/// and composition, and loses what was true of its start alone, such as the score cutoffs.
STRIPEHMM_API Profile finish_profile(Profile profile, std::size_t sequence_count);

/// The format that holds a trained profile.
inline ProfileFormat format_of(const Profile& profile) {
  return std::holds_alternative<BracketParameters>(profile.own) ? ProfileFormat::bracket
                                                                : ProfileFormat::hmmer3;
}

}  // namespace stripehmm
