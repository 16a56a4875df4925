#pragma once

#include <span>

#include "stripehmm/model.hpp"

namespace stripehmm::detail {

/// Fills the model's `match`, `insert`, `flank` and `log_unit` from probabilities by letter.
/// Without `insert`, inserts emit the background.
void set_emissions(Model& model, const Grid<double>& match, const Grid<double>* insert,
                   std::span<const double> background, Ambiguity rule);

/// The logs of the `match` that `set_emissions` gives, in less time than that takes.
Grid<float> match_nats(Alphabet alphabet, const Grid<double>& match,
                       std::span<const double> background, Ambiguity rule);

}  // namespace stripehmm::detail
