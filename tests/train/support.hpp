// Profiles and sequences for the tests of training.
#pragma once

#include <cstddef>
#include <cstdint>
#include <random>
#include <string>
#include <vector>

#include "stripehmm/baum_welch.hpp"
#include "stripehmm/emit.hpp"
#include "stripehmm/profile_reader.hpp"
#include "stripehmm/sequence_reader.hpp"
#include "support/paths.hpp"

namespace stripehmm::test {

inline Profile example(const std::string& name) {
  return read_profile(source_path("docs/examples/" + name + ".profile"));
}

inline std::vector<Sequence> fragments() {
  return read_sequences(source_path("docs/examples/fragments.fa"), Alphabet::dna);
}

inline const BracketParameters& bracket(const Profile& profile) {
  return std::get<BracketParameters>(profile.own);
}

/// A HMMER3 profile whose nodes each give a random letter `strength` more than the background.
inline Profile family(Alphabet alphabet, std::size_t length, double strength, unsigned seed = 1) {
  std::mt19937 random(seed);
  const std::span<const double> background = standard_background(alphabet);
  Profile profile{.name = "family", .alphabet = alphabet};
  profile.match = Grid<double>(length + 1, background.size());
  for (std::size_t k = 1; k <= length; ++k) {
    for (std::size_t a = 0; a < background.size(); ++a) {
      profile.match[k][a] = (1 - strength) * background[a];
    }
    profile.match[k][random() % background.size()] += strength;
  }
  profile.transitions.assign(length + 1, {0.96, 0.02, 0.02, 0.6, 0.4, 0.7, 0.3});
  profile.transitions.front() = {.mm = 0.98, .md = 0.02, .im = 1, .dm = 1};
  profile.transitions.back() = {.mm = 1, .im = 1, .dm = 1};
  return profile;
}

inline std::vector<Sequence> emitted(const Profile& profile, const ModeOptions& mode,
                                     std::size_t count,
                                     const EmitOptions& options = {.flank_length = 0}) {
  const Emitter emitter(configure(profile, mode), options);
  std::vector<Sequence> sequences;
  sequences.reserve(count);
  for (std::size_t n = 0; n < count; ++n)
    sequences.push_back({std::to_string(n), "", emitter.draw(n)});
  return sequences;
}

/// A callback that keeps every step.
inline StepCallback keep(std::vector<TrainingStep>& steps) {
  return [&steps](const TrainingStep& step) { steps.push_back(step); };
}

}  // namespace stripehmm::test
