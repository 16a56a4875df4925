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

PosteriorMean::PosteriorMean(std::span<const Dirichlet> components) {
  for (const Dirichlet& each : components) {
    totals_.push_back(std::accumulate(each.pseudocounts.begin(), each.pseudocounts.end(), 0.0));
    std::ranges::copy(each.pseudocounts, pseudocounts_.emplace_back().begin());
  }
  if (components.size() == 1) return;
  const std::size_t K = components.front().pseudocounts.size();
  terms_ = Grid<ByComponent>(K + 1, steps + 1);
  // Any amount that all components share may be taken off. This one leaves a gentle curve.
  std::array<double, steps + 1> shared{};
  for (std::uint32_t step = 0; step <= steps; ++step) shared[step] = log_gamma(count_at(step) + 1);
  for (std::size_t j = 0; j < components.size(); ++j) {
    for (std::size_t a = 0; a <= K; ++a) {
      const double from = a < K ? components[j].pseudocounts[a] : totals_[j];
      const double start = log_gamma(from), log_weight = std::log(components[j].weight);
      for (std::uint32_t step = 0; step <= steps; ++step) {
        const double rise = log_gamma(from + count_at(step)) - start - shared[step];
        terms_[a][step].at(j) = static_cast<float>(a < K ? rise : log_weight - rise);
      }
    }
  }
}

PosteriorMean::ByComponent PosteriorMean::log_shares(std::span<const double> row,
                                                     double total) const {
  ByComponent sums{};
  for (std::size_t term = 0; term < terms_.rows(); ++term) {
    const auto count = static_cast<float>(term < row.size() ? row[term] : total);
    const std::uint32_t place = std::min(std::bit_cast<std::uint32_t>(count + offset) - first_bits,
                                         (steps << fraction_bits) - 1);
    const ByComponent& low = terms_[term][place >> fraction_bits];
    const ByComponent& high = terms_[term][(place >> fraction_bits) + 1];
    const float fraction =
        static_cast<float>(place % (1U << fraction_bits)) / (1U << fraction_bits);
#pragma GCC unroll 20  // Or GCC jams two terms into one scalar loop.
    for (std::size_t j = 0; j < sums.size(); ++j) sums[j] += low[j] + fraction * (high[j] - low[j]);
  }
  return sums;
}

void PosteriorMean::apply(std::span<double> row) const {
  constexpr float least_nats = -40;  // Keeps the products clear of slow subnormal floats.
  const double total = std::accumulate(row.begin(), row.end(), 0.0);
  const ByComponent shares = log_shares(row, total);
  const float largest = std::ranges::max(std::span(shares).first(totals_.size()));
  ByLetter pseudocounts{};
  double of_counts = 0;
  for (std::size_t j = 0; j < totals_.size(); ++j) {
    const float factor = std::exp(std::max(shares[j] - largest, least_nats)) /
                         static_cast<float>(total + totals_[j]);
    of_counts += factor;
#pragma GCC unroll 20
    for (std::size_t a = 0; a < pseudocounts.size(); ++a)
      pseudocounts[a] += factor * pseudocounts_[j][a];
  }
  double sum = 0;
  for (std::size_t a = 0; a < row.size(); ++a) sum += row[a] = row[a] * of_counts + pseudocounts[a];
  for (double& value : row) value *= 1 / sum;
}

}  // namespace stripehmm::training
