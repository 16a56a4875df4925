#include "stripehmm/domains.hpp"

#include <doctest/doctest.h>

#include <cmath>
#include <numbers>

#include "families.hpp"
#include "search/null2.hpp"
#include "stripehmm/filters.hpp"
#include "support/messages.hpp"

namespace stripehmm::test {
namespace {

// The posteriors of hits that are certain.
HitPosteriors certain(std::size_t length, std::initializer_list<Interval> hits) {
  HitPosteriors result{.residues = std::vector<ResiduePosterior>(length + 1, {.j = 1})};
  for (const Interval hit : hits) {
    for (std::size_t i = hit.first; i <= hit.last; ++i) result.residues[i].j = 0;
    result.residues[hit.first].begin = result.residues[hit.last].end = 1;
  }
  return result;
}

void add_samples(std::vector<SampledHit>& hits, Interval paths, Interval residues, Interval nodes) {
  for (std::size_t path = paths.first; path <= paths.last; ++path) {
    hits.push_back({residues, nodes, path});
  }
}

}  // namespace

TEST_CASE("a region is split only if hits lie on both sides of a point in it") {
  HitPosteriors posteriors = certain(100, {{5, 20}, {40, 90}});
  posteriors.residues[60].end = posteriors.residues[61].begin = 0.15F;
  std::vector<Region> regions = find_regions(posteriors);
  REQUIRE(regions.size() == 2);
  CHECK(regions[0].residues == Interval{5, 20});
  CHECK(regions[1].residues == Interval{40, 90});
  CHECK_FALSE(regions[1].multi_domain);

  posteriors.residues[60].end = posteriors.residues[61].begin = 0.25F;
  regions = find_regions(posteriors);
  CHECK_FALSE(regions[0].multi_domain);
  CHECK(regions[1].multi_domain);
}

TEST_CASE("clusters need a quarter of the paths, and ends a fiftieth of those") {
  std::vector<SampledHit> hits;
  add_samples(hits, {0, 192}, {10, 59}, {1, 50});
  add_samples(hits, {193, 196}, {8, 59}, {1, 50});   // Four of 200 widen the envelope,
  add_samples(hits, {197, 199}, {10, 62}, {1, 50});  // and three do not.
  add_samples(hits, {0, 49}, {70, 119}, {1, 50});
  add_samples(hits, {0, 48}, {130, 179}, {1, 50});
  CHECK(cluster_hits(hits, 200) == std::vector<Interval>{{8, 59}, {70, 119}});
}

TEST_CASE("of two clusters on the same residues the commoner stays") {
  std::vector<SampledHit> hits;
  add_samples(hits, {0, 59}, {10, 59}, {1, 50});
  add_samples(hits, {60, 199}, {12, 61}, {101, 150});
  CHECK(cluster_hits(hits, 200) == std::vector<Interval>{{12, 61}});
}

TEST_CASE("hits link through a chain of others") {
  std::vector<SampledHit> hits;
  for (std::size_t n = 0; n < 5; ++n) {
    add_samples(hits, {20 * n, 20 * n + 19}, {10 + 4 * n, 109 + 4 * n}, {1, 100});
  }
  CHECK(cluster_hits(hits, 200) == std::vector<Interval>{{10, 125}});
}

TEST_CASE("null2 of sampled paths equals a plain sum over their steps") {
  Families random(1);
  const Profile profile = random.family(30);
  const DomainFinder finder(profile);
  const Model& model = finder.multi_hit().model();
  std::vector<Code> residues;
  for (const Interval nodes : {Interval{1, 12}, {16, 30}, {3, 20}, {19, 28}}) {
    random.plant(residues, profile, nodes);
  }
  detail::SampledNull2 null2(model, residues);
  std::vector<double> odds(residues.size() + 1, 1);
  const auto take = [&](const Path& path) {
    null2.add(path);
    for (const PathHit& hit : path.hits) {
      const double share = 1.0 / (hit.last_residue - hit.first_residue + 1);
      for (std::size_t i = hit.first_residue + 1; i <= hit.last_residue; ++i) {
        double own = 0;
        for (const Step& step : path.steps_of(hit)) {
          if (step.state != State::deletion) own += share * model.match[step.node][residues[i - 1]];
        }
        odds[i] += (own - 1) / 50;
      }
    }
  };
  Random generator;
  Workspace workspace;
  sample_paths(finder.multi_hit(), residues, 50, generator, take, workspace);
  const std::vector<double> nats = null2.cumulative_nats();
  for (std::size_t i = 1; i < nats.size(); ++i) {
    CHECK(nats[i] - nats[i - 1] == doctest::Approx(std::log(odds[i])).epsilon(1e-9));
  }
}

TEST_CASE("null2 mixes the nodes by their use, and gives the rest odds of 1") {
  const Model model = configure(Families(2).family(2));
  const std::vector<double> odds = null2_odds(model, std::vector{0.0F, 1.0F, 2.0F}, 4);
  const auto code = [](char letter) { return encode(Alphabet::amino, std::string(1, letter))[0]; };
  CHECK(odds[5] == doctest::Approx(0.25 * model.match[1][5] + 0.5 * model.match[2][5] + 0.25));
  CHECK(odds[code('B')] == doctest::Approx((odds[code('D')] + odds[code('N')]) / 2));
  CHECK(odds[code('*')] == 1);
  check_refuses([&] { null2_odds(model, std::vector{0.0F}, 4); }, {"usage"});
}

TEST_CASE("a target scores as a whole or as the sum of its domains, whichever is higher") {
  const double null2_nats = std::log(256.0 * 3);  // A bias of two bits.
  const Domain good{.envelope = {1, 100}, .log_odds = 50, .null2_nats = null2_nats};
  const Domain worthless{.envelope = {1, 9}, .log_odds = 1, .null2_nats = 2};
  const double bits = (50 - null_nats(100)) / std::numbers::ln2;
  CHECK(domain_score(good, 100).bits == doctest::Approx(bits - 2));
  CHECK(domain_score(good, 100).bias_bits == doctest::Approx(2));
  CHECK(domain_score(good, 100, false).bits == doctest::Approx(bits));

  Domains domains{
      .target_length = 100, .log_odds = 55, .null2_nats = 30, .domains = {good, worthless}};
  CHECK(target_score(domains).bits == doctest::Approx(bits - 2));
  CHECK(target_score(domains, false).bits == doctest::Approx(bits + 5 / std::numbers::ln2));
}

TEST_CASE("planted domains are found where they lie, in every mode and on every instruction set") {
  Families random(3);
  const Profile profile = random.family(90);
  std::vector<Code> residues = random.noise(50);
  std::vector<Interval> planted;
  for (const std::size_t gap : {0, 0, 80, 30}) {
    planted.push_back(random.plant(residues, profile, {1, 90}));
    random.add_noise(residues, gap);
  }
  Workspace workspace;
  for (const Mode mode : {Mode::local, Mode::glocal, Mode::swentry}) {
    for (const Isa isa : supported_isas()) {
      const Domains found = DomainFinder(profile, {.mode = mode}, isa).find(residues, workspace);
      REQUIRE(found.domains.size() == planted.size());
      CHECK(found.counts.expected == doctest::Approx(4).epsilon(0.1));
      for (std::size_t n = 0; n < planted.size(); ++n) {
        const Domain& domain = found.domains[n];
        CHECK(domain.residues.first - domain.nodes.first == planted[n].first - 1);
        CHECK(domain.nodes.size() >= 80);
        CHECK(domain.steps.back() == Step{State::match,
                                          static_cast<std::uint32_t>(domain.nodes.last),
                                          static_cast<std::uint32_t>(domain.residues.last)});
      }
    }
  }
}

TEST_CASE("a target that no match state can emit has no domain") {
  const Profile profile = Families(4).family(20);
  Workspace workspace;
  for (const Mode mode : {Mode::local, Mode::glocal}) {
    for (const char* text : {"", "****"}) {
      const DomainFinder finder(profile, {.mode = mode});
      CHECK(finder.find(encode(Alphabet::amino, text), workspace).domains.empty());
    }
  }
  check_refuses([&] { DomainFinder(profile, {.mode = Mode::global}); },
                {"local, glocal or swentry"});
}

}  // namespace stripehmm::test
