// Calibration by simulation, after Eddy (2008), PLoS Comput Biol 4:e1000069.
#include "stripehmm/calibrate.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "search/quantise.hpp"
#include "search/search_mode.hpp"
#include "simd/filter_kernels.hpp"
#include "stripehmm/filters.hpp"
#include "stripehmm/path.hpp"
#include "stripehmm/score.hpp"
#include "stripehmm/statistics.hpp"

namespace stripehmm {
namespace {

constexpr std::size_t sample_size = 200;
constexpr std::size_t filter_sample_length = 200, forward_sample_length = 100;
constexpr double tail_mass = 0.04;  ///< Of Forward scores: where the exponential tail starts.

// Draws sequences from the background, and scores them.
class Simulation {
 public:
  explicit Simulation(std::span<const double> background) : cumulative_(background.size()) {
    std::partial_sum(background.begin(), background.end(), cumulative_.begin());
  }

  // In bits. A score past `overflow_nats` counts as that.
  template <class Filter>
  std::vector<double> filter_scores(Filter filter, double overflow_nats) {
    std::vector<Code> residues(filter_sample_length);
    std::vector<double> bits(sample_size);
    for (double& score : bits) {
      std::ranges::generate(residues, [this] { return draw(); });
      score = (std::min(filter(residues), overflow_nats) - null_nats(residues.size())) /
              std::numbers::ln2;
    }
    return bits;
  }

  std::vector<double> forward_scores(const PreparedProfile& profile, std::size_t length) {
    Grid<Code> residues(sample_size, length);
    std::ranges::generate(residues.values(), [this] { return draw(); });
    std::vector<Residues> sequences;
    for (std::size_t n = 0; n < sample_size; ++n) sequences.emplace_back(residues[n]);
    std::vector<Score> scores(sample_size);
    Workspace workspace;
    score_batch(profile, sequences, scores, workspace);
    std::vector<double> bits(sample_size);
    std::ranges::transform(scores, bits.begin(), &Score::bits);
    return bits;
  }

 private:
  Code draw() {
    const double roll = random_.uniform() * cumulative_.back();
    return static_cast<Code>(
        std::ranges::count_if(cumulative_, [roll](double sum) { return sum <= roll; }));
  }

  std::vector<double> cumulative_;
  Random random_;
};

// The maximum-likelihood location of a Gumbel distribution with a known slope.
double gumbel_location(std::span<const double> scores, double lambda) {
  const double lowest = std::ranges::min(scores);
  double sum = 0;
  for (const double x : scores) sum += std::exp(-lambda * (x - lowest));
  return lowest - std::log(sum / static_cast<double>(scores.size())) / lambda;
}

// Both parameters, by bisection on the likelihood equation of the slope, which only falls:
// 1 / lambda - mean(x) + sum(x exp(-lambda x)) / sum(exp(-lambda x)) = 0.
ScoreDistribution fit_gumbel(std::span<const double> scores) {
  const double lowest = std::ranges::min(scores);
  const double mean =
      std::reduce(scores.begin(), scores.end()) / static_cast<double>(scores.size());
  double low = 1e-4, high = 1e4;
  while (high / low > 1 + 1e-8) {
    const double lambda = std::sqrt(low * high);
    double weights = 0, weighted = 0;
    for (const double x : scores) {
      const double weight = std::exp(-lambda * (x - lowest));
      weights += weight;
      weighted += weight * x;
    }
    (1 / lambda - mean + weighted / weights > 0 ? low : high) = lambda;
  }
  return {gumbel_location(scores, low), low};
}

// The exponential tail of slope `lambda` that meets `gumbel` where `tail_mass` lies above.
ScoreDistribution tail_of(const ScoreDistribution& gumbel, double lambda) {
  return {gumbel_bits(tail_mass, gumbel) + std::log(tail_mass) / lambda, lambda};
}

// ln 2, with a correction for short profiles and those of little information.
double local_lambda(const Profile& profile) {
  constexpr double least_information = 0.01;  // Keeps a profile of pure background finite.
  const std::span<const double> background = detail::background_of(profile);
  double bits = 0;
  for (std::size_t k = 1; k <= profile.length(); ++k) {
    for (std::size_t a = 0; a < background.size(); ++a) {
      const double p = profile.match[k][a];
      if (p > 0 && background[a] > 0) bits += p * std::log2(p / background[a]);
    }
  }
  return std::numbers::ln2 + 1.44 / std::max(bits, least_information);
}

}  // namespace

Calibration calibrate(const Profile& profile) {
  const Filters filters(profile);
  const double lambda = local_lambda(profile);
  FilterWorkspace filter_workspace;
  Simulation simulation(detail::background_of(profile));

  const auto filter_distribution = [&](auto filter, double overflow_nats) -> ScoreDistribution {
    return {gumbel_location(simulation.filter_scores(filter, overflow_nats), lambda), lambda};
  };
  Calibration result;
  result.msv =
      filter_distribution([&](Residues x) { return filters.msv_nats(x, filter_workspace); },
                          (255 - simd::msv_base) / detail::ByteScale::per_nat);
  result.viterbi = filter_distribution(
      [&](Residues x) { return filters.viterbi_nats(x, filter_workspace); },
      (simd::viterbi_overflow - simd::viterbi_base) / detail::WordScores::per_nat);
  const PreparedProfile local(profile, detail::filter_mode);
  result.forward =
      tail_of(fit_gumbel(simulation.forward_scores(local, forward_sample_length)), lambda);
  return result;
}

// A random sequence has few places for a whole domain, so its glocal score is nearer to Gaussian
// than to Gumbel. On shuffled proteins the tail is about 1.9 times as steep as the Gumbel fit, and
// then steepens further. No tail is steeper than the local one, which is that of swentry mode.
ForwardTail calibrate_mode(const Profile& profile, const ModeOptions& mode) {
  constexpr double steepening = 1.5;
  // Real compositions give swentry two to four times the hits that the background does.
  constexpr double swentry_margin = 3;
  constexpr std::size_t flanks = 350;
  const PreparedProfile prepared(profile, detail::search_mode(mode));
  Simulation simulation(detail::background_of(profile));
  const ScoreDistribution gumbel =
      fit_gumbel(simulation.forward_scores(prepared, profile.length() + flanks));
  ScoreDistribution tail =
      tail_of(gumbel, std::min(steepening * gumbel.lambda, local_lambda(profile)));
  if (mode.mode == Mode::swentry) tail.location += std::log(swentry_margin) / tail.lambda;
  return {tail, true};
}

std::vector<double> mean_composition(const Profile& profile) {
  validate(profile);
  const std::vector<Transitions> transitions = ordinary_transitions(profile);
  std::vector<double> occupancy = match_occupancy(transitions);
  occupancy[0] = 1;
  const std::span<const double> background = detail::background_of(profile);
  std::vector<double> composition(background.size());
  for (std::size_t k = 0; k <= profile.length(); ++k) {
    const Transitions& t = transitions[k];
    const double inserts = t.im > 0 ? occupancy[k] * t.mi / t.im : 0;
    const std::span<const double> insert = profile.insert.empty() ? background : profile.insert[k];
    for (std::size_t a = 0; a < composition.size(); ++a) {
      composition[a] += inserts * insert[a] + (k > 0 ? occupancy[k] * profile.match[k][a] : 0);
    }
  }
  const double total = std::reduce(composition.begin(), composition.end());
  if (total == 0) return {background.begin(), background.end()};
  for (double& share : composition) share /= total;
  return composition;
}

}  // namespace stripehmm
