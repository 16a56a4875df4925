// Decoding by its definitions, on whole matrices of the scalar reference.
#pragma once

#include "decode/choosers.hpp"
#include "decode/tally.hpp"
#include "decode/target.hpp"
#include "stripehmm/decode.hpp"
#include "stripehmm/path.hpp"

namespace stripehmm::decode::reference {

Posteriors posteriors(const Target& target);

/// Returns the log odds.
double add_counts(const Target& target, double weight, Tally& tally);

AccuratePath optimal_accuracy_path(const Target& target);
ViterbiPath viterbi_path(const Target& target);
double sample_paths(const Target& target, const Draws& draws);

}  // namespace stripehmm::decode::reference
