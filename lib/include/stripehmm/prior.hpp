// Priors for training. Each is given by pseudocounts: a distribution with probabilities t_i and
// pseudocounts a_i adds the sum of a_i ln t_i to the log prior.
#pragma once

#include <array>
#include <vector>

#include "stripehmm/alphabet.hpp"
#include "stripehmm/export.hpp"
#include "stripehmm/profile.hpp"

namespace stripehmm {

/// One component of a Dirichlet mixture. Its numbers must be positive.
struct Dirichlet {
  double weight = 1;
  std::vector<double> pseudocounts;  ///< [K]
};

/// The default is no prior.
struct Prior {
  std::vector<Dirichlet> match;  ///< A mixture for each node's emissions, or empty.
  std::vector<double> insert;    ///< [K], or empty.
  Transitions transitions;       ///< mm and md serve B->M and B->D too.
  /// For taking the direct route, and for not taking it.
  std::array<double, 2> swentry{}, swexit{};
  /// For the self-loop of N, C, Z and W, and for the way out.
  std::array<double, 2> loop{};
};

/// For proteins, match emissions have UCSC's mixture recode3.20comp.
STRIPEHMM_API Prior standard_prior(Alphabet alphabet);

/// Throws Error unless the prior has the sizes of `alphabet`, and finite numbers as above.
STRIPEHMM_API void validate(const Prior& prior, Alphabet alphabet);

}  // namespace stripehmm
