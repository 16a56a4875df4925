#include "stripehmm/emit.hpp"

#include <doctest/doctest.h>

#include <cmath>
#include <map>

#include "stripehmm/error.hpp"
#include "stripehmm/reference.hpp"
#include "train/support.hpp"

namespace stripehmm::test {
namespace {

// Common sequences must be drawn as often as the reference says, relative to `mass`, the weight of
// all sequences. If that is not known, it is estimated from the same sequences.
void check_frequencies(Model model, std::size_t flank_length = 0, double mass = 0) {
  constexpr std::uint64_t draws = 20'000;
  const Emitter emitter(model, {.flank_length = flank_length});
  std::map<std::vector<Code>, double> seen;
  for (std::uint64_t n = 0; n < draws; ++n) ++seen[emitter.draw(n)];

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
  std::get<BracketParameters>(profile.own).cc = 1 - 1e-15;
  CHECK_THROWS_WITH_AS(Emitter(configure(profile)).draw(1), doctest::Contains("over"), Error);
}

}  // namespace
}  // namespace stripehmm::test
