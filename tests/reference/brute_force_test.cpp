#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>

#include "check/modes.hpp"
#include "check/random_cases.hpp"
#include "stripehmm/reference.hpp"
#include "support/all_paths.hpp"

namespace stripehmm {
namespace {

using detail::Kind;
using detail::Style;

// Both sides are in double, and add at most some thousands of terms.
void check_log_odds(const Model& model, Residues x, Algorithm algorithm, double odds) {
  const Score expected = model.to_score(std::log(odds), x);
  const Score got = reference::score(model, x, algorithm);
  if (odds == 0) {
    CHECK(got.log_prob == -INFINITY);
    CHECK(got.bits == -INFINITY);
  } else {
    CHECK(got.log_prob == doctest::Approx(expected.log_prob).epsilon(1e-11));
  }
}

TEST_CASE("the reference agrees with every path, listed one by one") {
  int possible = 0, impossible = 0;
  for (std::uint64_t seed = 0; seed < 240; ++seed) {
    detail::RandomCases random(seed);
    const auto kind = static_cast<Kind>(seed % 3);
    const Profile profile = random.profile(kind, seed % 2 ? Style::zeros : Style::usual,
                                           Alphabet::dna, 1 + random.below(4));
    std::vector<Code> x = random.letters(Alphabet::dna, random.below(5));
    if (x.size() > 1) x[0] = static_cast<Code>(random.below(code_count(Alphabet::dna)));
    for (const auto& mode : detail::modes_to_check(profile)) {
      INFO("seed ", seed, ", ", mode.name);
      const Model model = configure(profile, mode.options);
      double sum = 0, best = 0;
      for (const test::ListedPath& path : test::PathLister(model, x).paths) {
        sum += path.odds();
        best = std::max(best, path.odds());
      }
      ++(sum > 0 ? possible : impossible);
      check_log_odds(model, x, Algorithm::forward, sum);
      check_log_odds(model, x, Algorithm::backward, sum);
      check_log_odds(model, x, Algorithm::viterbi, best);
    }
  }
  CHECK(possible > 1000);
  CHECK(impossible > 100);
}

double probability(const Model& model, Residues x) {
  return std::exp(reference::score(model, x).log_prob);
}

// Under the sum rule, a run of N is every sequence of its length at once.
double total_probability(const Model& model) {
  double total = 0;
  for (std::string run; run.size() < 150; run += 'N') {
    total += probability(model, encode(Alphabet::dna, run));
  }
  return total;
}

TEST_CASE("a run of N has the probability of all the sequences of its length") {
  const Profile profile =
      detail::RandomCases(5).profile(Kind::bracket, Style::usual, Alphabet::dna, 4);
  const Model model = configure(profile);
  double sum = 0;
  for (unsigned n = 0; n < 64; ++n) {
    sum += probability(model, std::vector{Code(n % 4), Code(n / 4 % 4), Code(n / 16)});
  }
  CHECK(sum == doctest::Approx(probability(model, encode(Alphabet::dna, "NNN"))).epsilon(1e-12));
}

TEST_CASE("the probabilities of all sequences sum to one") {
  for (std::uint64_t seed = 0; seed < 8; ++seed) {
    INFO("seed ", seed);
    const Profile profile =
        detail::RandomCases(seed).profile(Kind::hmmer3, Style::usual, Alphabet::dna, 1 + seed % 5);
    for (const ModeOptions options : {
             ModeOptions{.mode = Mode::global},
             ModeOptions{.mode = Mode::swentry, .swentry = 0.3, .swexit = 0.8},
             ModeOptions{.mode = Mode::swentry, .swexit = 1, .exit = ExitRule::aggregate},
         }) {
      ModeOptions single = options;
      single.hits = Hits::single;
      single.ambiguity = Ambiguity::sum;
      Model model = configure(profile, single);
      model.fixed_flanks =
          seed % 2 ? Flanks{} : Flanks{.nn = 0.5, .nb = 0.5, .cc = 0.25, .ct = 0.75};
      // No insert loop is above 6/7, so what lies past 150 residues is under 1e-8.
      CHECK(total_probability(model) == doctest::Approx(1).epsilon(1e-8));
    }
  }
}

}  // namespace
}  // namespace stripehmm
