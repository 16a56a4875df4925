#include "train/weights.hpp"

#include <algorithm>
#include <cmath>

namespace stripehmm::training {

// Each letter that a node has seen gets an equal share of the node's total, to split among the
// sequences that have it. A letter with under one count is that much of a letter.
Weigher::Weigher(const Grid<double>& counts) : worth_(counts.rows(), counts.columns(), 1) {
  for (std::size_t k = 1; k < counts.rows(); ++k) {
    double total = 0, letters = 0;
    for (const double count : counts[k]) {
      total += count;
      letters += std::min(count, 1.0);
    }
    if (total <= 1) continue;
    for (std::size_t a = 0; a < counts.columns(); ++a) {
      worth_[k][a] = total / (letters * std::max(counts[k][a], 1.0));
    }
  }
}

double Weigher::operator()(const Grid<double>& counts) const {
  // One residue of ordinary worth stands in for a sequence that has next to no matches.
  double worth = 1, matches = 1;
  for (std::size_t n = 0; n < worth_.values().size(); ++n) {
    worth += counts.values()[n] * worth_.values()[n];
    matches += counts.values()[n];
  }
  return std::sqrt(worth / matches);
}

}  // namespace stripehmm::training
