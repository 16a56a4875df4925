#pragma once

#include <span>
#include <vector>

#include "stripehmm/prior.hpp"

namespace stripehmm::training {

/// ln of the gamma function, for x > 0. Unlike std::lgamma it writes no global.
double log_gamma(double x);

/// A Dirichlet mixture over one node's emissions, as Baum-Welch uses it: the component is one more
/// hidden variable, so the usual argument shows that the objective never falls.
class Mixture {
 public:
  explicit Mixture(std::vector<Dirichlet> components);

  /// Fills `pseudocounts` with the components', each times its share of the density at
  /// `emissions`, and returns ln of that density. Emissions of zero are left out.
  double weigh(std::span<const double> emissions, std::span<double> pseudocounts) const;

 private:
  std::vector<Dirichlet> components_;
  std::vector<double> log_factors_;  // Each weight, over the component's normaliser.
};

}  // namespace stripehmm::training
