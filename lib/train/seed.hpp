// The sequence that learning starts from.
#pragma once

#include <span>
#include <vector>

#include "stripehmm/alphabet.hpp"

namespace stripehmm::training {

/// Returns the sequences with the seed first, and the others by falling likeness to it. The seed is
/// the one, among the longest, that shares most words with the others. There must be one.
std::vector<Residues> order_from_seed(Alphabet alphabet, std::span<const Residues> sequences);

}  // namespace stripehmm::training
