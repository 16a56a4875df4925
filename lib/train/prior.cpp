#include "stripehmm/prior.hpp"

#include <algorithm>
#include <cmath>

#include "stripehmm/error.hpp"

namespace stripehmm {
namespace {

// Sjolander, Karplus, Brown, Hughey, Krogh, Mian and Haussler (1996), "Dirichlet mixtures: a method
// for improved detection of weak but significant protein sequence homology", CABIOS 12:327-345.
std::vector<Dirichlet> blocks9() {
  return {
      {0.178091, {0.270671, 0.039848, 0.017576, 0.016415, 0.014268, 0.131916, 0.012391,
                  0.022599, 0.020358, 0.030727, 0.015315, 0.048298, 0.053803, 0.020662,
                  0.023612, 0.216147, 0.147226, 0.065438, 0.003758, 0.009621}},
      {0.056591, {0.021465, 0.0103,   0.011741, 0.010883, 0.385651, 0.016416, 0.076196,
                  0.035329, 0.013921, 0.093517, 0.022034, 0.028593, 0.013086, 0.023011,
                  0.018866, 0.029156, 0.018153, 0.0361,   0.07177,  0.419641}},
      {0.0960191, {0.561459, 0.045448, 0.438366, 0.764167, 0.087364, 0.259114, 0.21494,
                   0.145928, 0.762204, 0.24732,  0.118662, 0.441564, 0.174822, 0.53084,
                   0.465529, 0.583402, 0.445586, 0.22705,  0.02951,  0.12109}},
      {0.0781233, {0.070143, 0.01114,  0.019479, 0.094657, 0.013162, 0.048038, 0.077,
                   0.032939, 0.576639, 0.072293, 0.02824,  0.080372, 0.037661, 0.185037,
                   0.506783, 0.073732, 0.071587, 0.042532, 0.011254, 0.028723}},
      {0.0834977, {0.041103, 0.014794, 0.00561,  0.010216, 0.153602, 0.007797, 0.007175,
                   0.299635, 0.010849, 0.999446, 0.210189, 0.006127, 0.013021, 0.019798,
                   0.014509, 0.012049, 0.035799, 0.180085, 0.012744, 0.026466}},
      {0.0904123, {0.115607, 0.037381, 0.012414, 0.018179, 0.051778, 0.017255, 0.004911,
                   0.796882, 0.017074, 0.285858, 0.075811, 0.014548, 0.015092, 0.011382,
                   0.012696, 0.027535, 0.088333, 0.94434,  0.004373, 0.016741}},
      {0.114468, {0.093461, 0.004737, 0.387252, 0.347841, 0.010822, 0.105877, 0.049776,
                  0.014963, 0.094276, 0.027761, 0.01004,  0.187869, 0.050018, 0.110039,
                  0.038668, 0.119471, 0.065802, 0.02543,  0.003215, 0.018742}},
      {0.0682132, {0.452171, 0.114613, 0.06246,  0.115702, 0.284246, 0.140204, 0.100358,
                   0.55023,  0.143995, 0.700649, 0.27658,  0.118569, 0.09747,  0.126673,
                   0.143634, 0.278983, 0.358482, 0.66175,  0.061533, 0.199373}},
      {0.234585, {0.005193, 0.004039, 0.006722, 0.006121, 0.003468, 0.016931, 0.003647,
                  0.002184, 0.005019, 0.00599,  0.001473, 0.004158, 0.009055, 0.00363,
                  0.006583, 0.003172, 0.00369,  0.002967, 0.002772, 0.002686}},
  };
}

}  // namespace

Prior standard_prior(Alphabet alphabet) {
  const std::span<const double> background = standard_background(alphabet);
  Prior prior{.match = {{1, std::vector<double>(background.size(), 0.5)}},
              .insert = {background.begin(), background.end()},
              .transitions = {0.94, 0.03, 0.03, 0.2, 0.3, 0.2, 0.3},
              .swentry = {0.5, 0.5},
              .swexit = {0.5, 0.5},
              .loop = {0.5, 0.5}};
  if (alphabet == Alphabet::amino) prior.match = blocks9();
  for (double& pseudocount : prior.insert) pseudocount *= static_cast<double>(background.size());
  return prior;
}

void validate(const Prior& prior, Alphabet alphabet) {
  const auto usable = [](std::span<const double> values) {
    return std::ranges::all_of(values, [](double x) { return std::isfinite(x) && x >= 0; });
  };
  const std::size_t K = letter_count(alphabet);
  for (const auto& [weight, pseudocounts] : prior.match) {
    if (pseudocounts.size() != K || !usable(pseudocounts) || std::ranges::min(pseudocounts) == 0 ||
        !std::isfinite(weight) || weight <= 0) {
      throw Error("prior: a component needs a weight and a pseudocount for each letter, above 0");
    }
  }
  if (!prior.insert.empty() && prior.insert.size() != K) {
    throw Error("prior: inserts need a pseudocount for each letter, or none");
  }
  const Transitions& t = prior.transitions;
  if (!usable(prior.insert) || !usable(std::array{t.mm, t.mi, t.md, t.im, t.ii, t.dm, t.dd}) ||
      !usable(prior.swentry) || !usable(prior.swexit) || !usable(prior.loop)) {
    throw Error("prior: a pseudocount is negative or not finite");
  }
}

}  // namespace stripehmm
