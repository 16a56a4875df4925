#include "train/posterior_mean.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <numeric>

#include "train/mixture.hpp"

namespace stripehmm::training {
namespace {

// A count's step in the table is the leading bits of count + offset as a float, which makes four
// steps to an octave, and the other bits interpolate. Past the last step, 16,384, the counts drown
// the prior.
constexpr float offset = 0x1p-10F;
constexpr unsigned fraction_bits = 21;
constexpr std::uint32_t steps = 4 * 24;
constexpr auto first_bits = std::bit_cast<std::uint32_t>(offset);

double count_at(std::uint32_t step) {
  return std::bit_cast<float>(first_bits + (step << fraction_bits)) - offset;
}

}  // namespace

PosteriorMean::PosteriorMean(std::vector<Dirichlet> components)
    : components_(std::move(components)) {
  for (const Dirichlet& each : components_) {
    totals_.push_back(std::accumulate(each.pseudocounts.begin(), each.pseudocounts.end(), 0.0));
  }
  if (components_.size() == 1) return;
  const std::size_t K = components_.front().pseudocounts.size();
  terms_ = Grid<ByComponent>(K + 1, steps + 1);
  // Any amount that all components share may be taken off. This one leaves a gentle curve.
  std::array<double, steps + 1> shared{};
  for (std::uint32_t step = 0; step <= steps; ++step) shared[step] = log_gamma(count_at(step) + 1);
  for (std::size_t j = 0; j < components_.size(); ++j) {
    for (std::size_t a = 0; a <= K; ++a) {
      const double from = a < K ? components_[j].pseudocounts[a] : totals_[j];
      const double start = log_gamma(from), log_weight = std::log(components_[j].weight);
      for (std::uint32_t step = 0; step <= steps; ++step) {
        const double rise = log_gamma(from + count_at(step)) - start - shared[step];
        terms_[a][step].at(j) = static_cast<float>(a < K ? rise : log_weight - rise);
      }
    }
  }
}

void PosteriorMean::add_term(ByComponent& sums, std::size_t term, double count) const {
  const std::uint32_t place =
      std::min(std::bit_cast<std::uint32_t>(static_cast<float>(count) + offset) - first_bits,
               (steps << fraction_bits) - 1);
  const ByComponent low = terms_[term][place >> fraction_bits];
  const ByComponent high = terms_[term][(place >> fraction_bits) + 1];
  const float fraction = static_cast<float>(place % (1U << fraction_bits)) / (1U << fraction_bits);
  for (std::size_t j = 0; j < sums.size(); ++j) sums[j] += low[j] + fraction * (high[j] - low[j]);
}

void PosteriorMean::apply(std::span<double> row) const {
  const double total = std::accumulate(row.begin(), row.end(), 0.0);
  const std::size_t J = components_.size();
  ByComponent shares{};
  if (J > 1) {
    for (std::size_t a = 0; a < row.size(); ++a) add_term(shares, a, row[a]);
    add_term(shares, row.size(), total);
  }
  const float largest = std::ranges::max(std::span(shares).first(J));
  std::array<double, most_components> factors{};
  double all = 0, of_counts = 0;
  for (std::size_t j = 0; j < J; ++j) {
    const double share = std::exp(shares[j] - largest);
    all += share;
    of_counts += factors[j] = share / (total + totals_[j]);
  }
  for (double& value : row) value *= of_counts / all;
  for (std::size_t j = 0; j < J; ++j) {
    const double factor = factors[j] / all;
    for (std::size_t a = 0; a < row.size(); ++a) row[a] += factor * components_[j].pseudocounts[a];
  }
}

}  // namespace stripehmm::training
