#pragma once

#include <functional>
#include <span>
#include <string>

#include "stripehmm/sequence.hpp"

namespace stripehmm::bench {

/// Returns a call that gives HMMER's released vector Forward score of `sequences[n]`, in nats of
/// log odds, for the first profile of a file in multi-hit local mode.
std::function<double(std::size_t n)> hmmer_forward(const std::string& profile_path,
                                                   std::span<const Sequence> sequences,
                                                   Alphabet alphabet);

}  // namespace stripehmm::bench
