#pragma once

#include <span>

#include "stripehmm/model.hpp"

namespace stripehmm::detail {

/// Fills the model's `match`, `insert`, `flank` and `log_unit` from probabilities by letter.
/// Without `insert`, inserts emit the background.
void set_emissions(Model& model, const Grid<double>& match, const Grid<double>* insert,
                   std::span<const double> background, Ambiguity rule);

}  // namespace stripehmm::detail
