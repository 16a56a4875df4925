// The decoding kernels on cases too large to list.
#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "check/decoding.hpp"
#include "check/random_cases.hpp"
#include "stripehmm/alignment.hpp"
#include "stripehmm/coefficients.hpp"
#include "stripehmm/counts.hpp"
#include "support/messages.hpp"
#include "support/report.hpp"

using namespace stripehmm;
using namespace stripehmm::test;

namespace {

constexpr ModeOptions single_local{.mode = Mode::local, .hits = Hits::single};

struct Family {
  explicit Family(std::size_t M)
      : profile(random.profile(detail::Kind::hmmer3, detail::Style::usual, Alphabet::amino, M)) {
    for (std::size_t k = 1; k <= M; ++k) {
      const auto e = profile.match[k];
      consensus.push_back(static_cast<Code>(std::ranges::max_element(e) - e.begin()));
    }
  }

  /// Copies of the consensus, with `flank` random residues before, between and after them.
  std::vector<Code> copies(std::size_t count, std::size_t flank) {
    std::vector<Code> x = random.letters(Alphabet::amino, flank);
    for (std::size_t n = 0; n < count; ++n) {
      for (const auto& part : {consensus, random.letters(Alphabet::amino, flank)}) {
        x.insert(x.end(), part.begin(), part.end());
      }
    }
    return x;
  }

  detail::RandomCases random{3};
  Profile profile;
  std::vector<Code> consensus;
};

double largest_gap(const auto& a, const auto& b) {
  REQUIRE(a.size() == b.size());
  double gap = 0;
  for (std::size_t n = 0; n < a.size(); ++n) {
    if (!(std::abs(a[n] - b[n]) <= gap)) gap = std::abs(a[n] - b[n]);
  }
  return gap;
}

}  // namespace

TEST_CASE("the decoding kernels pass the check on its hard cases") {
  CheckReport report;
  for (const CheckCase& test : hard_cases(5)) detail::check_decoding(test, report);
  expect_passed(report);
}

TEST_CASE("roundings that add up along a repeat do not reach the posteriors") {
  CheckReport report;
  for (std::uint64_t seed = 1; seed <= 4; ++seed) {
    detail::RandomCases random(seed);
    CheckCase test{
        random.profile(detail::Kind::bracket, detail::Style::extreme, Alphabet::amino, 3)};
    const std::vector<Code> unit = random.sequences(test.profile).back().residues;
    std::vector<Code>& repeat = test.sequences.emplace_back().residues;
    for (int copy = 0; copy < 60; ++copy) repeat.insert(repeat.end(), unit.begin(), unit.end());
    detail::check_decoding(test, report);
  }
  expect_passed(report);
}

TEST_CASE("one strong hit is decoded in float, and equal copies by a safer kernel") {
  Family family(250);
  const PreparedProfile profile(family.profile, single_local);
  for (const std::size_t count : {1, 3}) {
    const std::vector<Code> x = family.copies(count, 20);
    Workspace workspace;
    const Posteriors found = posteriors(profile, x, workspace);
    CHECK(found.log_odds > 400 * std::log(2));  // Past the whole range of a float.
    CHECK(workspace.counts().scaled_float == (count == 1 ? 1 : 0));
    const Posteriors expected = posteriors(profile, x, workspace, {.kernel = Kernel::reference});
    CHECK(largest_gap(found.match.values(), expected.match.values()) < 1e-4);
  }
}

TEST_CASE("ever stronger pairs of copies pass from float to double to extended floats") {
  Family family(330);
  KernelCounts counts;
  for (const Isa isa : supported_isas()) {
    const PreparedProfile profile(family.profile, single_local, isa);
    Workspace workspace;
    for (std::size_t length = 10; length <= 330; length += 80) {
      const Residues copy = Residues(family.consensus).first(length);
      std::vector<Code> x(copy.begin(), copy.end());
      x.insert(x.end(), copy.begin(), copy.end());
      const auto counted = [&](Kernel kernel) {
        return expected_counts(profile, x, workspace, {kernel}).match;
      };
      const auto cells = [&](Kernel kernel) {
        return posteriors(profile, x, workspace, {kernel}).match;
      };
      CHECK(largest_gap(counted(Kernel::automatic).values(), counted(Kernel::reference).values()) <
            1e-4);
      CHECK(largest_gap(cells(Kernel::automatic).values(), cells(Kernel::reference).values()) <
            1e-4);
    }
    counts = workspace.counts();
  }
  CHECK(counts.scaled_float > 0);
  CHECK(counts.scaled_double > 0);
  CHECK(counts.extended > 0);
}

TEST_CASE("a hit that both directions leave far behind is not lost") {
  Family family(250);
  const Residues whole = family.consensus, part = whole.first(150);
  std::vector<Code> x;
  for (const Residues copy : {part, whole, part}) x.insert(x.end(), copy.begin(), copy.end());
  for (const Isa isa : supported_isas()) {
    Workspace workspace;
    const HitPosteriors found =
        hit_posteriors(PreparedProfile(family.profile, single_local, isa), x, workspace);
    CHECK(found.residues[275].inside() > 0.99);
  }
}

TEST_CASE("of equal copies, one is aligned whole") {
  Family family(120);
  const PreparedProfile profile(family.profile, single_local);
  const std::vector<Code> x = family.copies(4, 10);
  Workspace workspace;
  const auto matches = [](const AccuratePath& found) {
    return std::ranges::count(found.path.steps, State::match, &Step::state);
  };
  CHECK(matches(optimal_accuracy_path(profile, x, workspace)) < 10);
  const AccuratePath found = alignment_path(profile, x, workspace);
  CHECK(matches(found) == 120);
  CHECK(found.path.hits.at(0).first_residue % 130 == 11);
  CHECK(std::isfinite(path_log_odds(profile.model(), x, found.path)));
}

TEST_CASE("checkpoints change nothing") {
  Family family(70);
  const std::vector<Code> x = family.copies(3, 400);
  const PreparedProfile profile(family.profile);
  Workspace workspace;
  const auto decode = [&](const DecodeOptions& options) {
    std::vector<Path> paths{viterbi_path(profile, x, workspace, options).path};
    const AccuratePath accurate = optimal_accuracy_path(profile, x, workspace, options);
    paths.push_back(accurate.path);
    Random random;
    const auto keep = [&](const Path& path) { paths.push_back(path); };
    sample_paths(profile, x, 3, random, keep, workspace, options);
    return std::tuple(paths, accurate.posterior, accurate.match_usage,
                      expected_counts(profile, x, workspace, options).match);
  };
  const auto whole = decode({});
  CHECK(std::get<0>(whole)[1].hits.size() == 3);
  CHECK((whole == decode({.matrix_bytes = 0})));
  CHECK((whole == decode({.matrix_bytes = 50'000})));
}

TEST_CASE("a hit in a million residues is aligned and counted as it is in a few") {
  Family family(40);
  std::vector<Code> x = family.copies(1, 500'000);
  x.erase(x.begin() + 500'020, x.begin() + 500'023);
  const Residues near = Residues(x).subspan(499'900, 240);
  const PreparedProfile profile(family.profile, single_local);
  Workspace workspace;
  const DecodeOptions exact{.kernel = Kernel::reference, .target_length = x.size()};

  Path expected = optimal_accuracy_path(profile, near, workspace, exact).path;
  for (Step& step : expected.steps) step.residue += 499'900;
  CHECK(optimal_accuracy_path(profile, x, workspace).path.steps == expected.steps);
  CHECK(largest_gap(expected_counts(profile, x, workspace).match.values(),
                    expected_counts(profile, near, workspace, exact).match.values()) < 1e-4);
}

TEST_CASE("a long target is decoded in floats only if few of its residues lie in hits") {
  Family family(40);
  const std::vector<Code> x = family.copies(3, 5000);
  const auto fallbacks = [&](const ModeOptions& mode) {
    const PreparedProfile profile(family.profile, mode);
    Workspace workspace;
    const Posteriors found = posteriors(profile, x, workspace);
    const Posteriors expected = posteriors(profile, x, workspace, {.kernel = Kernel::reference});
    CHECK(std::abs(found.log_odds - expected.log_odds) < 1e-3);
    CHECK(largest_gap(found.match.values(), expected.match.values()) < 1e-4);
    return workspace.counts().fallbacks;
  };
  CHECK(fallbacks({.mode = Mode::local}) == 0);
  // An insert that costs next to nothing takes in all that lies between two of the copies.
  family.profile.transitions[20].ii = 0.99999;
  family.profile.transitions[20].im = 0.00001;
  CHECK(fallbacks({.mode = Mode::global}) == 1);
}

TEST_CASE("tables that no machine could hold are refused before they are filled") {
  Family family(100'000);
  const PreparedProfile profile(family.profile);
  const std::vector<Code> x(100'000'000);
  Workspace workspace;
  check_refuses([&] { posteriors(profile, x, workspace); }, {"100000000 residues", "80001 GB"});
  check_refuses([&] { matrix(profile, x, Algorithm::forward, workspace); }, {"240000 GB"});
  check_refuses([&] { viterbi_path(profile, x, workspace, {Kernel::reference}); }, {"GB"});
}

TEST_CASE("a batch's counts are the weighted sum of its sequences', whichever kernel takes each") {
  Family family(150);
  const std::vector<std::vector<Code>> all{
      family.copies(1, 600), family.copies(2, 400), {}, family.copies(0, 30), family.copies(1, 0)};
  const std::vector<Residues> sequences(all.begin(), all.end());
  const std::vector<double> weights{0.5, 2, 1, 0.25, 0};
  const PreparedProfile profile(family.profile, single_local);
  Workspace workspace;
  Counts found(Alphabet::amino, 150), expected = found;
  const std::vector<Score> scores = add_counts(profile, sequences, weights, found, workspace);
  CHECK(workspace.counts().fallbacks == 1);
  CHECK(std::isinf(scores[2].bits));
  CHECK(scores[1].bits == doctest::Approx(score(profile, all[1], workspace).bits));
  for (std::size_t n = 0; n < all.size(); ++n) {
    expected.add(expected_counts(profile, all[n], workspace, {.kernel = Kernel::reference}),
                 weights[n]);
  }
  CHECK(largest_gap(found.match.values(), expected.match.values()) < 1e-4);
  CHECK(largest_gap(found.insert.values(), expected.insert.values()) < 1e-4);
  CHECK(found.flanks.ct == 2.75);

  check_refuses(
      [&] { add_counts(profile, sequences, std::span(weights).first(2), found, workspace); },
      {"2 weights for 5"});
  Counts shorter(Alphabet::amino, 149);
  check_refuses([&] { add_counts(profile, sequences, {}, shorter, workspace); }, {"length"});
  check_refuses([&] { hit_posteriors(profile, std::vector<Code>{3, 99}, workspace); }, {"99"});
}

TEST_CASE("a sweep that leaves the range of doubles goes on in a wider one") {
  Family family(400);
  const Residues x = family.consensus;
  const PreparedProfile profile(family.profile, single_local);
  NodeSweep found(profile, {&x, 1}), expected(profile, {&x, 1}, {.kernel = Kernel::reference});
  double first = found.coefficients().log_scale[0], last = 0;
  for (std::vector<double> e(20); !found.done(); found.advance(e), expected.advance(e)) {
    last = found.coefficients().log_scale[0];
    REQUIRE(std::abs(last - expected.coefficients().log_scale[0]) < 1e-3);
    std::ranges::fill(e, 100);  // No distribution, but it gains 10 bits a node.
  }
  CHECK(last - first > 2000);
}

TEST_CASE("a sweep over many sequences is the reference's, on any number of threads") {
  Family family(11);
  std::vector<std::vector<Code>> all;
  for (std::size_t n = 0; n < 150; ++n) all.push_back(family.copies(n % 3, 3 * n));
  const std::vector<Residues> sequences(all.begin(), all.end());
  const PreparedProfile profile(family.profile, {.mode = Mode::swentry, .hits = Hits::single});
  const auto sweep = [&](const SweepOptions& options) {
    std::vector<double> values;
    for (NodeSweep nodes(profile, sequences, options); !nodes.done();) {
      const Coefficients& c = nodes.coefficients();
      const auto e = family.profile.match[nodes.node()];
      for (std::size_t n = 0; n < all.size(); ++n) {
        values.push_back(c.constant[n]);
        for (std::size_t a = 0; a < e.size(); ++a) values.push_back(c.letters[n][a] * e[a]);
      }
      nodes.advance(family.profile.match[12 - nodes.node()]);
    }
    return values;
  };
  const std::vector<double> found = sweep({});
  CHECK(largest_gap(found, sweep({.kernel = Kernel::reference})) < 1e-4);
  CHECK(found == sweep({.threads = 2}));
  CHECK(found == sweep({.matrix_bytes = SIZE_MAX}));
}
