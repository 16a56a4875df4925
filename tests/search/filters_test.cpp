#include "stripehmm/filters.hpp"

#include <doctest/doctest.h>

#include <cmath>
#include <limits>
#include <numbers>

#include "families.hpp"
#include "integer_probe.hpp"
#include "simd/dispatch.hpp"
#include "stripehmm/profile_reader.hpp"
#include "stripehmm/reference.hpp"
#include "stripehmm/statistics.hpp"
#include "support/messages.hpp"
#include "support/paths.hpp"
#include "support/report.hpp"

namespace stripehmm::test {

TEST_CASE_TEMPLATE("integer primitives equal plain loops, with the winner in each lane", T,
                   std::int8_t, std::uint8_t, std::int16_t) {
  Families random(1);
  for (const Isa isa : supported_isas()) {
    const auto run = simd::dispatch(isa, []<Isa I>() { return &run_probe<I, T>; });
    for (std::size_t winner = 0; winner <= IntegerProbe<T>::most_lanes; ++winner) {
      IntegerProbe<T> p;
      for (std::size_t z = 0; z < p.most_lanes; ++z) {
        const auto [low, high] = std::minmax({static_cast<T>(random.below(1 << 16) & ~1U),
                                              static_cast<T>(random.below(1 << 16) & ~1U)});
        p.a[z] = z == winner ? std::numeric_limits<T>::max() : low;
        p.b[z] = high;
      }
      run(p);
      CHECK(p.largest == *std::max_element(p.a, p.a + p.lanes));
      CHECK(p.any_above == (winner < p.lanes));
      for (std::size_t z = 0; z < p.lanes; ++z) {
        CHECK(p.shifted[z] == (z == 0 ? p.b[p.lanes - 1] : p.a[z - 1]));
        CHECK(p.larger[z] == std::max(p.a[z], p.b[z]));
      }
    }
  }
}

TEST_CASE("the filters equal their references on random profiles of every style") {
  using detail::Style;
  Families random(2);
  CheckReport report;
  for (const Style style : {Style::usual, Style::sharp, Style::zeros, Style::extreme}) {
    for (const std::size_t M : {1, 2, 8, 9, 31, 32, 33, 64, 65, 127, 210}) {
      const auto kind = M % 3 == 0 ? detail::Kind::bracket : detail::Kind::hmmer3;
      CheckCase test{random.profile(kind, style, M % 2 == 0 ? Alphabet::amino : Alphabet::dna, M)};
      test.sequences = random.sequences(test.profile);
      check_filters(test, report);
    }
  }
  expect_passed(report);
}

TEST_CASE("the Viterbi filter follows a deletion through any number of lanes") {
  Families random(3);
  CheckCase test{random.family(200)};
  for (std::size_t k = 1; k < 200; ++k) {
    test.profile.transitions[k].dd = 0.99;
    test.profile.transitions[k].dm = 0.01;
  }
  for (std::size_t gap = 1; gap < 180; gap += 3) {
    std::vector<Code> residues;
    random.plant(residues, test.profile, {1, 10});
    random.plant(residues, test.profile, {11 + gap, 20 + gap});
    test.sequences.push_back({std::to_string(gap), "", residues});
  }
  CheckReport report;
  check_filters(test, report);
  expect_passed(report);
}

TEST_CASE("the Viterbi filter is the best path, but for its rounding and its free loops") {
  Families random(4);
  const Profile profile = random.family(80);
  const Model model = configure(profile, {.mode = Mode::local});
  FilterWorkspace workspace;
  for (int n = 0; n < 20; ++n) {
    const std::vector<Code> residues = random.noise(1000);
    const double exact = reference::score(model, residues, Algorithm::viterbi).bits;
    const double nats = Filters(profile).viterbi_nats(residues, workspace);
    // The 3 nats are for loops on all 1000 residues. A hit of 40 takes 0.17 bit from that.
    CHECK(std::abs((nats - null_nats(1000)) / std::numbers::ln2 - exact) < 0.2);
  }
}

TEST_CASE("the filters give every code the model's score") {
  FilterWorkspace workspace;
  for (const Alphabet alphabet : {Alphabet::amino, Alphabet::dna}) {
    const Profile profile = Families(7).family(1, alphabet);
    const Model model = configure(profile, {.mode = Mode::local});
    const Filters filters(profile);
    const auto routes = [&](Code x) {
      return filters.viterbi_nats({&x, 1}, workspace) - std::log(model.match[1][x]);
    };
    // Each of the two is rounded by half a unit, which is a 500th of a bit.
    for (Code x = 1; x < stop_code(alphabet); ++x) {
      CHECK(std::abs(routes(x) - routes(0)) <= std::numbers::ln2 / 500);
    }
  }
}

TEST_CASE("SSV keeps packed profiles apart, and follows a segment from strip to strip") {
  Families random(5);
  std::vector<Profile> profiles;
  for (const std::size_t M : {6, 40, 1500, 17, 300, 62, 63, 64, 700})
    profiles.push_back(random.family(M));
  std::vector<Sequence> sequences = random.database(profiles, 20, 2);
  for (std::size_t k = 1; k < 1480; k += 11) {
    random.plant(sequences.emplace_back().residues, profiles[2], {k, k + 18});
  }
  // The end of one profile and the start of the next must not make one segment.
  std::vector<Code>& joined = sequences.emplace_back().residues;
  random.plant(joined, profiles[4], {150, 300});
  random.add_noise(joined, 2);
  random.plant(joined, profiles[5], {1, 8});
  const std::vector<Residues> targets = views(sequences);

  constexpr double min_bits = -6;
  std::vector<std::vector<double>> expected;
  expected.reserve(profiles.size());
  for (const Profile& profile : profiles) expected.push_back(reference::msv_nats(profile, targets));
  FilterWorkspace workspace;
  for (const Isa isa : supported_isas()) {
    Grid<int> listed(profiles.size(), targets.size());
    std::size_t settled = 0;
    const SsvFilter filter(profiles, std::vector(profiles.size(), min_bits), isa);
    for (const auto& [profile, sequence, nats] : filter.run(targets, workspace)) {
      CHECK(++listed[profile][sequence] == 1);
      if (nats) CHECK(*nats == expected[profile][sequence]);
      settled += nats.has_value();
    }
    CHECK(settled > 50);
    for (std::size_t p = 0; p < profiles.size(); ++p) {
      for (std::size_t s = 0; s < targets.size(); ++s) {
        const double bits = (expected[p][s] - null_nats(targets[s].size())) / std::numbers::ln2;
        if (bits >= min_bits && !targets[s].empty()) CHECK(listed[p][s] == 1);
        if (bits < min_bits - 1) CHECK(listed[p][s] == 0);
      }
    }
  }
}

TEST_CASE("filters refuse codes outside the alphabet, and mixed alphabets") {
  Families random(6);
  const std::vector<Profile> profiles{random.family(9, Alphabet::dna), random.family(9)};
  const std::vector<Code> residues{0, 20};
  const Filters filters(profiles[0]);
  FilterWorkspace workspace;
  CHECK_THROWS_AS(filters.msv_nats(residues, workspace), Error);
  CHECK_THROWS_AS(filters.viterbi_nats(residues, workspace), Error);
  CHECK_THROWS_AS(filters.biased_null_nats(residues), Error);
  check_refuses([&] { SsvFilter(profiles, std::vector{0.0, 0.0}); }, {"different alphabets"});
}

TEST_CASE("P-values hold far into the tail") {
  const ScoreDistribution d{.location = -9, .lambda = 0.7};
  CHECK(gumbel_log_p(-9, d) == doctest::Approx(std::log(1 - std::exp(-1))));
  CHECK(gumbel_log_p(2991, d) == doctest::Approx(-2100));
  for (const double p : {0.9, 0.02, 1e-30}) {
    CHECK(gumbel_log_p(gumbel_bits(p, d), d) == doctest::Approx(std::log(p)));
  }
  CHECK(gumbel_bits(1, d) == -std::numeric_limits<double>::infinity());
  CHECK(tail_log_p(-10, {d}) == 0);
  CHECK(tail_log_p(1, {d}) == doctest::Approx(-7));
  CHECK(tail_log_p(100, {{-9, 0.2}, true}) == doctest::Approx(-100 * std::numbers::ln2));
  CHECK(e_value(std::log(1e-3), 5000) == doctest::Approx(5));
}

TEST_CASE("calibration gives the STATS and COMPO lines of hmmbuild" *
          doctest::skip(no_shared_data())) {
  ProfileReader reader(shared_path("data/pfam.hmm.gz"));
  for (int n = 0; n < 3; ++n) {
    const Profile profile = reader.next().value();
    const Calibration ours = calibrate(profile), theirs = profile.calibration.value();
    // The file has four decimals, from a model that had not yet been rounded to five.
    for (const auto line : {&Calibration::msv, &Calibration::viterbi, &Calibration::forward}) {
      CHECK(std::abs((ours.*line).location - (theirs.*line).location) < 1e-3);
      CHECK(std::abs((ours.*line).lambda - (theirs.*line).lambda) < 1e-5);
    }
    const std::vector<double> composition = mean_composition(profile);
    for (std::size_t a = 0; a < composition.size(); ++a) {
      CHECK(composition[a] == doctest::Approx(profile.composition[a]).epsilon(1e-5));
    }
  }
}

}  // namespace stripehmm::test
