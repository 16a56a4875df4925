#include "stripehmm/emit.hpp"

#include <doctest/doctest.h>

#include <cmath>
#include <map>

#include "stripehmm/error.hpp"
#include "stripehmm/reference.hpp"
#include "stripehmm/train.hpp"
#include "support/messages.hpp"
#include "train/support.hpp"
#include "train/twister.hpp"

namespace stripehmm::test {
namespace {

// Common sequences must be drawn as often as the reference says, relative to `mass`, the weight of
// all sequences. If that is not known, it is estimated from the same sequences.
void check_frequencies(Model model, std::size_t flank_length = 0, double mass = 0) {
  constexpr std::uint64_t draws = 20'000;
  const Emitter emitter(model, {.flank_length = flank_length});
  std::map<std::vector<Code>, double> seen;
  double residues_in_all = 0;
  for (std::uint64_t n = 0; n < draws; ++n) ++seen[emitter.draw(n)];
  for (const auto& [residues, count] : seen) {
    residues_in_all += count * static_cast<double>(residues.size());
  }
  // No length's deviation is far over its mean, so this is about four standard errors.
  CHECK(residues_in_all / draws == doctest::Approx(emitter.mean_length()).epsilon(0.03).scale(0));

  model.fixed_flanks = model.flanks(flank_length);
  std::vector<std::pair<double, double>> common;
  double times = 0, weights = 0;
  for (const auto& [residues, count] : seen) {
    const double weight = std::exp(reference::score(model, residues).log_prob);
    REQUIRE(weight > 0);
    if (weight * draws < 30) continue;
    common.emplace_back(count, weight);
    times += count;
    weights += weight;
  }
  REQUIRE(common.size() >= 10);
  for (const auto& [count, weight] : common) {
    const double expected = weight * (mass > 0 ? draws / mass : times / weights);
    CHECK(std::abs(count - expected) < 4.5 * std::sqrt(expected));
  }
}

TEST_CASE("sequences are drawn in proportion to their probability") {
  check_frequencies(configure(example("swentry")), 0, 1);
  check_frequencies(configure(example("flanked")), 0, 1);
  check_frequencies(configure(example("geometric")));
  check_frequencies(configure(example("geometric"), {.hits = Hits::multi}));
  check_frequencies(configure(example("flanked"), {.hits = Hits::multi}));

  Profile gapped = family(Alphabet::dna, 4, 0.8);
  std::fill_n(gapped.transitions.begin(), 4, Transitions{0.5, 0.2, 0.3, 0.6, 0.4, 0.5, 0.5});
  for (const Mode mode : {Mode::local, Mode::glocal, Mode::global, Mode::swentry}) {
    CAPTURE(static_cast<int>(mode));
    check_frequencies(configure(gapped, {.mode = mode, .hits = Hits::single}), 1, 1);
    check_frequencies(configure(gapped, {.mode = mode, .hits = Hits::multi}), 1);
  }
  check_frequencies(configure(gapped, {.mode = Mode::swentry, .exit = ExitRule::aggregate}));
}

TEST_CASE("the random numbers are those of the standard's generator") {
  for (const std::uint64_t seed : {0ULL, 42ULL, ~0ULL}) {
    training::Twister ours(seed);
    std::mt19937_64 standard(seed);
    for (int n = 0; n < 1000; ++n) REQUIRE(ours() == standard());
  }
}

TEST_CASE("emitted text depends on the seed and not on the threads") {
  const Model model = configure(family(Alphabet::amino, 70, 0.5));
  const auto text = [&](std::uint64_t seed, std::size_t threads) {
    std::string all;
    emit_fasta(Emitter(model, {.seed = seed}), "a b", 700, threads,
               [&](const std::string& part) { all += part; });
    return all;
  };
  CHECK(text(1, 1) == text(1, 3));
  CHECK(text(1, 1) != text(2, 1));
  const auto sequences = read_sequences(Source::from_text(text(1, 2)), Alphabet::amino);
  REQUIRE(sequences.size() == 700);
  CHECK(sequences.back().name == "a_b-700");
  CHECK(sequences.back().residues == Emitter(model, {.seed = 1}).draw(700));
}

TEST_CASE("a model that never ends, or hardly, is refused") {
  Profile profile = example("flanked");
  std::get<BracketParameters>(profile.own).cc = 1;
  CHECK_THROWS_WITH_AS(Emitter(configure(profile)), doctest::Contains("none of its paths"), Error);
  std::get<BracketParameters>(profile.own).cc = 1 - 1e-9;
  CHECK_THROWS_WITH_AS(Emitter(configure(profile)), doctest::Contains("over the limit"), Error);
}

TEST_CASE("absurd counts are refused before any work") {
  const Profile profile = example("flanked");
  const Model model = configure(profile);
  constexpr std::size_t absurd = std::size_t{1} << 50;
  const std::vector<Sequence> sequences{{"a", "", {0, 1}}};
  check_refuses([&] { Emitter(model, {.flank_length = absurd}); }, {"flank length", "100000000"});
  check_refuses([&] { emit_fasta(Emitter(model), "a", absurd, 1, {}); }, {"10000000000"});
  check_refuses([&] { emit_fasta(Emitter(model), "a", 1, absurd, {}); }, {"threads"});
  check_refuses([&] { baum_welch(profile, sequences, {.iterations = absurd}); }, {"1000000"});
  check_refuses([&] { baum_welch(profile, sequences, {}, {.threads = absurd}); }, {"threads"});
  check_refuses([&] { train(Alphabet::dna, sequences, {.counting = {absurd}}); }, {"threads"});
}

}  // namespace
}  // namespace stripehmm::test
