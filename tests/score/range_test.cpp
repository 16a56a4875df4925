// Each fast path, driven to the edge of its safe range and past it.
#include <doctest/doctest.h>

#include <algorithm>

#include "check/random_cases.hpp"
#include "check/scores.hpp"
#include "every_kernel.hpp"
#include "score/prepared.hpp"
#include "stripehmm/reference.hpp"
#include "support/report.hpp"

namespace stripehmm {
namespace {

using detail::Kind;
using detail::RandomCases;
using detail::Style;
using Codes = std::vector<Code>;

Codes consensus(const Profile& profile) {
  Codes best;
  for (std::size_t k = 1; k <= profile.length(); ++k) {
    best.push_back(
        static_cast<Code>(std::ranges::max_element(profile.match[k]) - profile.match[k].begin()));
  }
  return best;
}

// Scores every target singly and in full lanes, and returns who answered the single calls.
KernelCounts check_targets(const Model& model, const std::vector<Codes>& targets) {
  std::vector<double> expected;
  std::vector<Residues> batch;
  for (const Codes& target : targets) {
    expected.push_back(reference::score(model, target).bits);
    batch.insert(batch.end(), 16, target);
  }
  Workspace singles, batches;
  std::vector<Score> scores(batch.size());
  for (const Isa isa : supported_isas()) {
    const PreparedProfile profile(model, isa);
    for (const Algorithm algorithm : {Algorithm::forward, Algorithm::backward}) {
      score_batch(profile, batch, scores, batches, {algorithm});
      for (std::size_t n = 0; n < targets.size(); ++n) {
        INFO("target ", n, ", ", name(algorithm), " on ", name(isa));
        test::check_bits(score(profile, targets[n], singles, {algorithm}).bits, expected[n]);
        test::check_bits(scores[16 * n].bits, expected[n]);
      }
    }
  }
  return singles.counts();
}

void check_long(const Model& model, Residues residues, std::size_t copies = 0) {
  const double bits = reference::score(model, residues).bits;
  for (const Algorithm algorithm : {Algorithm::forward, Algorithm::backward}) {
    test::for_every_kernel(model, residues, algorithm, copies,
                           [&](const Score& score) { test::check_bits(score.bits, bits); });
  }
  const double best = reference::score(model, residues, Algorithm::viterbi).bits;
  test::for_every_kernel(model, residues, Algorithm::viterbi, 0,
                         [&](const Score& score) { test::check_bits(score.bits, best); });
}

TEST_CASE("a growing single hit passes from float to double to extended floats") {
  const Profile profile = RandomCases(1).profile(Kind::hmmer3, Style::sharp, Alphabet::amino, 480);
  const Codes best = consensus(profile);
  std::vector<Codes> targets;
  // A weaker copy comes first, so the winner starts far behind.
  for (const std::ptrdiff_t length : {30, 34, 38, 42, 46, 50, 54, 400, 420, 440, 460, 480}) {
    targets.emplace_back(best.begin() + 2, best.begin() + length);
    targets.back().insert(targets.back().end(), best.begin(), best.begin() + length);
  }
  const KernelCounts counts = check_targets(configure(profile, {.hits = Hits::single}), targets);
  CHECK(counts.scaled_float > 0);
  CHECK(counts.scaled_double > 0);
  CHECK(counts.extended > 0);
  CHECK(counts.fallbacks == counts.scaled_double + 2 * counts.extended);

  const KernelCounts multi = check_targets(configure(profile), {targets.back()});
  CHECK(multi.fallbacks == 0);
}

TEST_CASE("without flanks, rows that spread past a double's range are given up") {
  const Profile profile = RandomCases(2).profile(Kind::hmmer3, Style::sharp, Alphabet::amino, 12);
  std::vector<Codes> targets;
  for (std::size_t length = 1; length < 4000; length += 1 + length / 4) {
    targets.push_back(RandomCases(length).letters(Alphabet::amino, length));
  }
  for (const Hits hits : {Hits::single, Hits::multi}) {
    const KernelCounts counts = check_targets(configure(profile, {Mode::global, hits}), targets);
    CHECK(counts.scaled_double > 0);
    CHECK((counts.fallbacks > 0) == (hits == Hits::single));
  }
}

TEST_CASE("a deletion across every lane keeps its weight, though no one float holds it") {
  Profile profile = RandomCases(3).profile(Kind::hmmer3, Style::sharp, Alphabet::amino, 255);
  const Codes best = consensus(profile);
  std::vector<Codes> targets;
  for (std::ptrdiff_t kept = 20; kept <= 45; kept += 5) {
    targets.emplace_back(best.begin(), best.begin() + kept);
    targets.back().insert(targets.back().end(), best.end() - kept, best.end());
  }
  for (const double dd : {0.7, 0.6, 0.5, 0.4, 0.02}) {
    for (std::size_t k = 1; k < profile.length(); ++k) {
      profile.transitions[k].dd = dd;
      profile.transitions[k].dm = 1 - dd;
    }
    CHECK(check_targets(configure(profile, {.hits = Hits::single}), targets).scaled_float > 0);
  }
}

TEST_CASE("a million residues") {
  RandomCases random(4);
  const Profile profile = random.profile(Kind::hmmer3, Style::usual, Alphabet::dna, 3);
  const Codes residues = random.letters(Alphabet::dna, 1'000'000);
  check_long(configure(profile), residues);
  check_long(configure(profile, {.mode = Mode::global}), residues);
}

TEST_CASE("an insert that runs on at no cost is not left to float rounding") {
  RandomCases random(5);
  Profile profile = random.profile(Kind::hmmer3, Style::usual, Alphabet::dna, 3);
  profile.transitions[1].ii = 0.99999997;
  profile.transitions[1].im = 3e-8;
  const Codes residues = random.letters(Alphabet::dna, 300'000);
  check_long(configure(profile), residues);
  check_long(configure(profile, {.mode = Mode::global}), residues);
}

TEST_CASE("nor are long inserts at every node, each of which rounds alike") {
  RandomCases random(12);
  Profile profile = random.profile(Kind::hmmer3, Style::usual, Alphabet::dna, 20);
  for (std::size_t k = 1; k < 20; ++k) {
    profile.transitions[k] = {0.01, 0.98, 0.01, 0.0003, 0.9997, 0.5, 0.5};
  }
  const Codes residues = random.letters(Alphabet::dna, 100'000);
  check_long(configure(profile, {.mode = Mode::glocal, .hits = Hits::single}), residues);
}

TEST_CASE("5,000 nodes that all round alike") {
  RandomCases random(6);
  Profile profile = random.profile(Kind::hmmer3, Style::usual, Alphabet::amino, 5000);
  std::fill(profile.transitions.begin() + 2, profile.transitions.end() - 1, profile.transitions[1]);
  Codes residues = consensus(profile);
  residues.erase(residues.begin() + 30, residues.end() - 30);
  check_long(configure(profile), residues, 32);
  check_long(configure(profile, {.mode = Mode::glocal}), residues, 32);
}

TEST_CASE("39,000 nodes, which is all that the narrowest vectors sum in floats") {
  Profile profile = RandomCases(6).profile(Kind::hmmer3, Style::usual, Alphabet::dna, 39'000);
  std::fill(profile.transitions.begin() + 2, profile.transitions.end() - 1, profile.transitions[1]);
  Codes residues = consensus(profile);
  residues.resize(24);  // E has one large term first, and then the many small ones.
  CHECK(check_targets(configure(profile), {residues}).scaled_float == 2 * supported_isas().size());
}

TEST_CASE("past 2^24 bits, float exponents give way to doubles") {
  Profile profile = RandomCases(7).profile(Kind::hmmer3, Style::usual, Alphabet::dna, 2);
  profile.transitions[1].ii = 1e-250;
  const Model model = configure(profile, {.mode = Mode::global});
  const PreparedProfile prepared(model);
  for (const std::size_t length : {19'000, 21'000}) {
    const Codes residues(length, 0);
    const detail::Ladder& ladder = prepared.tables().direction(Algorithm::forward).ladder;
    const double log2_odds = reference::score(model, residues).bits;
    CHECK(ladder.accepts(simd::Arithmetic::extended, log2_odds, length) == (length < 20'000));
    check_long(model, residues);
  }
}

// A DNA profile with no flanks, whose nodes are all alike.
Profile uniform_profile(std::size_t M, Transitions transitions, double a) {
  Profile profile{.alphabet = Alphabet::dna, .match = Grid<double>(M + 1, 4, (1 - a) / 3)};
  for (std::size_t k = 1; k <= M; ++k) profile.match[k][0] = a;
  profile.own =
      BracketParameters{transitions, 0.9, 0.1, {}, {}, {}, {}, 0, 0, {0.25, 0.25, 0.25, 0.25}};
  return profile;
}

TEST_CASE("the same rounding in every row does not add up, where the score stays near zero") {
  // These emissions of A make Forward, and then Viterbi, neither gain nor lose.
  for (const double a : {0.2763836, 0.3356212}) {
    const Profile profile = uniform_profile(8, {0.8, 0.1, 0.1, 0.5, 0.5, 0.5, 0.5}, a);
    const Model model = configure(profile, {.hits = Hits::multi});
    const Codes run(a < 0.3 ? 100'000 : 500'000, 0);
    const Algorithm algorithm = a < 0.3 ? Algorithm::forward : Algorithm::viterbi;
    const double bits = reference::score(model, run, algorithm).bits;
    CHECK(std::abs(bits) < 500);
    test::for_every_kernel(model, run, algorithm, 1,
                           [&](const Score& s) { test::check_bits(s.bits, bits); });
  }
}

TEST_CASE("nor does that of long, cheap deletions") {
  const Profile profile = uniform_profile(2000, {0.1, 0.1, 0.8, 0.5, 0.5, 0.0007, 0.9993}, 0.25);
  check_long(configure(profile, {.hits = Hits::multi}), RandomCases(9).letters(Alphabet::dna, 300),
             16);
}

TEST_CASE("what underflows in E does not come back through a huge exit weight") {
  Profile profile = RandomCases(10).profile(Kind::hmmer3, Style::usual, Alphabet::dna, 100);
  const Codes best = RandomCases(11).letters(Alphabet::dna, 100);
  for (std::size_t k = 1; k < 100; ++k) {
    std::ranges::fill(profile.match[k], 0.01);
    profile.match[k][best[k - 1]] = 0.97;
    profile.transitions[k] = {0.98, 0.01, 0.01, 0.5, 0.5, 0.5, 0.5};
  }
  profile.transitions[99] = {1e-16, 0, 1, 0.5, 0.5, 0.5, 0.5};
  std::vector<Codes> targets;  // A weak hit, and then a strong one that lifts C over its floor.
  for (std::ptrdiff_t strong = 30; strong < 50; ++strong) {
    targets.emplace_back(best.begin() + 40, best.begin() + 48 + strong % 3);
    targets.back().insert(targets.back().end(), best.begin(), best.begin() + strong);
  }
  check_targets(configure(profile), targets);
}

TEST_CASE("model lengths around each count of lanes") {
  RandomCases random(8);
  CheckReport report;
  for (const std::size_t M : {6, 14, 23, 24, 33, 47, 48, 63, 64, 65}) {
    const Profile profile = random.profile(Kind::hmmer3, Style::usual, Alphabet::amino, M);
    // The winning cell is in each lane in turn.
    CheckCase test{profile};
    const Codes best = consensus(profile);
    for (auto at = best.begin(); at + 4 <= best.end(); at += 2) {
      test.sequences.push_back({"part", "", Codes(at, at + 4)});
    }
    detail::check_scores(test, report);
  }
  test::expect_passed(report);
}

}  // namespace
}  // namespace stripehmm
