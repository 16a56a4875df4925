// Learns a profile, its length too, from unaligned sequences alone.
#pragma once

#include <cstddef>
#include <span>
#include <string>

#include "stripehmm/baum_welch.hpp"

namespace stripehmm::training {

struct LearnOptions {
  std::string name = "profile";
  std::size_t most_iterations = 100;
  CountOptions counting;
};

/// Each step is a HMMER3 profile, scored in single-hit swentry mode. `log_prior` is 0.
TrainingStep learn(Alphabet alphabet, std::span<const Sequence> sequences,
                   const LearnOptions& options, const StepCallback& on_step);

}  // namespace stripehmm::training
