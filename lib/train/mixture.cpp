#include "train/mixture.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace stripehmm::training {

double log_gamma(double x) {
  int sign = 0;
  return ::lgamma_r(x, &sign);
}

Mixture::Mixture(std::vector<Dirichlet> components) : components_(std::move(components)) {
  for (const auto& [weight, pseudocounts] : components_) {
    double factor =
        std::log(weight) + log_gamma(std::reduce(pseudocounts.begin(), pseudocounts.end()));
    for (const double pseudocount : pseudocounts) factor -= log_gamma(pseudocount);
    log_factors_.push_back(factor);
  }
}

double Mixture::weigh(std::span<const double> emissions, std::span<double> pseudocounts) const {
  std::ranges::fill(pseudocounts, 0);
  if (components_.empty()) return 0;
  std::vector<double> shares = log_factors_;
  for (std::size_t a = 0; a < emissions.size(); ++a) {
    const double log_emission = emissions[a] > 0 ? std::log(emissions[a]) : 0;
    for (std::size_t j = 0; j < shares.size(); ++j) {
      shares[j] += components_[j].pseudocounts[a] * log_emission;
    }
  }
  const double largest = std::ranges::max(shares);
  double total = 0;
  for (double& share : shares) total += share = std::exp(share - largest);
  for (std::size_t j = 0; j < shares.size(); ++j) {
    for (std::size_t a = 0; a < emissions.size(); ++a) {
      pseudocounts[a] += shares[j] / total * components_[j].pseudocounts[a];
    }
  }
  return largest + std::log(total);
}

}  // namespace stripehmm::training
