// `auto` against the reference on random and hostile pairs, in every mode and on every
// instruction set.
//
//   campaign PAIRS [SEED]
#include <fmt/core.h>

#include <cmath>
#include <string>

#include "check/modes.hpp"
#include "check/random_cases.hpp"
#include "stripehmm/reference.hpp"
#include "stripehmm/score.hpp"

namespace stripehmm {
namespace {

// Mostly short models, which are quick to check and meet the edges more often.
CheckCase draw(std::uint64_t seed) {
  detail::RandomCases random(seed);
  const auto kind = static_cast<detail::Kind>(random.below(2) ? 0 : random.below(3));
  const auto style = static_cast<detail::Style>(random.below(4));
  const auto alphabet = static_cast<Alphabet>(random.below(2));
  const auto M = static_cast<std::size_t>(std::pow(300, std::pow(random.unit(), 1.5)));
  CheckCase test{random.profile(kind, style, alphabet, M)};
  test.sequences = random.sequences(test.profile);
  Sequence repeats{"repeats"};
  const auto& unit = test.sequences[random.below(test.sequences.size())].residues;
  for (std::size_t n = random.below(2 + 200 / M); n > 0; --n) {
    repeats.residues.insert(repeats.residues.end(), unit.begin(), unit.end());
  }
  test.sequences.push_back(repeats);
  return test;
}

class Campaign {
 public:
  void run(std::uint64_t seed) {
    const CheckCase test = draw(seed);
    for (const auto& mode : detail::modes_to_check(test.profile)) {
      const Model model = configure(test.profile, mode.options);
      std::vector<PreparedProfile> profiles;
      for (const Isa isa : supported_isas()) profiles.emplace_back(model, isa);
      for (const Sequence& sequence : test.sequences) {
        const double error = worst_share(profiles, sequence.residues);
        if (error > std::min(1.0, worst_)) {
          fmt::print("{:.4f} of the tolerance: seed {}, {}, {}, {}\n", error, seed,
                     test.profile.name, mode.name, sequence.name);
        }
        worst_ = std::max(worst_, error);
        failures += error > 1;
        ++pairs;
      }
    }
  }

  void summarise() const {
    const KernelCounts& n = workspace_.counts();
    fmt::print("{} pairs, {} failures; the worst error is {:.4f} of the tolerance\n", pairs,
               failures, worst_);
    fmt::print("answers: {} float, {} double, {} extended, {} log; {} tries given up\n",
               n.scaled_float, n.scaled_double, n.extended, n.log, n.fallbacks);
  }

  std::uint64_t pairs = 0, failures = 0;

 private:
  // Forward alone and in lanes, and Backward.
  double worst_share(std::span<const PreparedProfile> profiles, Residues residues) {
    const double expected = reference::score(profiles[0].model(), residues).bits;
    const std::vector<Residues> batch(32, residues);
    std::vector<Score> scores(batch.size());
    double worst = 0;
    for (const PreparedProfile& profile : profiles) {
      score_batch(profile, batch, scores, batch_workspace_);
      for (const Score& got : {scores[0], score(profile, residues, workspace_),
                               score(profile, residues, workspace_, {Algorithm::backward})}) {
        const double error = got.bits == expected ? 0 : std::abs(got.bits - expected);
        worst = std::isnan(error) ? INFINITY : std::max(worst, error);
      }
    }
    return worst / allowed_error_bits(expected);
  }

  Workspace workspace_, batch_workspace_;
  double worst_ = 0;
};

}  // namespace
}  // namespace stripehmm

int main(int argc, char** argv) try {
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  const std::uint64_t wanted = std::stoull(arguments.at(0));
  stripehmm::Campaign campaign;
  for (auto seed = argc > 2 ? std::stoull(arguments[1]) : 1; campaign.pairs < wanted; ++seed) {
    campaign.run(seed);
  }
  campaign.summarise();
  return campaign.failures == 0 ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
