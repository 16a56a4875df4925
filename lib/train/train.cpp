#include "stripehmm/train.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "stripehmm/calibrate.hpp"
#include "stripehmm/error.hpp"
#include "train/learn.hpp"
#include "train/start.hpp"

namespace stripehmm {
namespace {

// Whether the options ask for something that only plain Baum-Welch does.
bool asks_for_plain(const TrainOptions& options) {
  const BaumWelchOptions& plain = options.plain;
  const ModeOptions& mode = plain.mode;
  return options.format == ProfileFormat::bracket || plain.schedule != Schedule::joint ||
         plain.prior || !plain.fixed.empty() || plain.tied || mode.swentry || mode.swexit ||
         mode.mode == Mode::glocal || mode.mode == Mode::global;
}

// Keeps the emissions and the direct routes. Baum-Welch will find the shared transitions.
Profile with_shared_transitions(Profile profile) {
  const Transitions usual{
      .mm = 0.94, .mi = 0.03, .md = 0.03, .im = 0.5, .ii = 0.5, .dm = 0.5, .dd = 0.5};
  std::fill(profile.transitions.begin() + 1, profile.transitions.end(), usual);
  profile = convert(std::move(profile), ProfileFormat::bracket);
  auto& own = std::get<BracketParameters>(profile.own);
  own.nn = own.cc = 0.5;
  return profile;
}

Profile given_start(Alphabet alphabet, Profile start, std::optional<ProfileFormat> format) {
  if (letter_count(start.alphabet) != letter_count(alphabet)) {
    throw Error(fmt::format("the start is {}, and the sequences are {}", name(start.alphabet),
                            name(alphabet)));
  }
  return format ? convert(std::move(start), *format) : std::move(start);
}

TrainingStep run(Alphabet alphabet, std::span<const Sequence> sequences,
                 const TrainOptions& options, const StepCallback& on_step) {
  training::require_trainable(options.plain);
  training::LearnOptions learning{.counting = options.counting};
  if (!options.name.empty()) learning.name = options.name;
  Profile start;
  if (options.start) {
    start = given_start(alphabet, *options.start, options.format);
    if (!options.name.empty()) start.name = options.name;
  } else if (asks_for_plain(options)) {
    start = training::learn(alphabet, sequences, learning, {}).profile;
    if (options.format == ProfileFormat::bracket) start = with_shared_transitions(std::move(start));
  } else {
    learning.most_iterations = options.plain.iterations;
    return training::learn(alphabet, sequences, learning, on_step);
  }
  return baum_welch(std::move(start), sequences, options.plain, options.counting, on_step);
}

}  // namespace

TrainingStep train(Alphabet alphabet, std::span<const Sequence> sequences,
                   const TrainOptions& options, const StepCallback& on_step) {
  TrainingStep last = run(alphabet, sequences, options, on_step);
  last.profile = finish_profile(std::move(last.profile), sequences.size());
  return last;
}

TrainingStep train(const CountSource& source, std::size_t sequence_count,
                   const TrainOptions& options, const StepCallback& on_step) {
  if (!options.start) throw Error("training on summed counts needs a start");
  if (sequence_count == 0) throw Error("there are no sequences to train on");
  Profile start = given_start(options.start->alphabet, *options.start, options.format);
  if (!options.name.empty()) start.name = options.name;
  TrainingStep last = baum_welch(std::move(start), source, options.plain, on_step);
  last.profile = finish_profile(std::move(last.profile), sequence_count);
  return last;
}

Profile finish_profile(Profile profile, std::size_t sequence_count) {
  if (format_of(profile) == ProfileFormat::bracket) return profile;
  Annotation& old = profile.annotation;
  profile.annotation = {.accession = std::move(old.accession),
                        .description = std::move(old.description),
                        .sequence_count = sequence_count,
                        .consensus = derive_consensus(profile),
                        .reference = std::move(old.reference),
                        .mask = std::move(old.mask),
                        .structure = std::move(old.structure)};
  profile.composition = mean_composition(profile);
  profile.calibration = calibrate(profile);
  return profile;
}

}  // namespace stripehmm
