// Learns a profile, its length too, from unaligned sequences alone.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>

#include "stripehmm/baum_welch.hpp"

namespace stripehmm::training {

struct LearnOptions {
  std::string name = "profile";
  std::optional<std::size_t> most_iterations;
  CountOptions counting;
};

/// Each step is a HMMER3 profile, scored in single-hit swentry mode. `log_prior` is 0.
TrainingStep learn(Alphabet alphabet, std::span<const Sequence> sequences,
                   const LearnOptions& options, const StepCallback& on_step);

}  // namespace stripehmm::training
