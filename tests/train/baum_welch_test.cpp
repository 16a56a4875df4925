#include "stripehmm/baum_welch.hpp"

#include <doctest/doctest.h>

#include <array>
#include <cmath>

#include "stripehmm/error.hpp"
#include "stripehmm/profile_writer.hpp"
#include "stripehmm/reference.hpp"
#include "stripehmm/train.hpp"
#include "train/support.hpp"

namespace stripehmm::test {
namespace {

constexpr std::array schedules = {Schedule::joint, Schedule::shared_first, Schedule::conditional};
constexpr ModeOptions single_swentry{.mode = Mode::swentry, .hits = Hits::single};

doctest::Approx exactly(double value) { return doctest::Approx(value).epsilon(1e-12); }

Profile flanked_geometric() {
  Profile profile = example("flanked");
  auto& own = std::get<BracketParameters>(profile.own);
  own.zz = 0.4;
  own.ww = 0.6;
  return profile;
}

// Unlike what the example profiles expect, and with ambiguity codes, a stop and an empty one.
std::vector<Sequence> mixed_sequences() {
  std::vector<Sequence> sequences =
      emitted(family(Alphabet::dna, 6, 0.8), single_swentry, 20, {.flank_length = 1});
  for (const char* text : {"GTNGG", "RYG*T", ""})
    sequences.push_back({text, "", encode(Alphabet::dna, text)});
  return sequences;
}

TEST_CASE("the example's runs match those computed from every path") {
  struct Run {
    const char* profile;
    Schedule schedule;
    std::array<double, 6> log_probs;
  };
  const std::vector<Run> runs = {
      {"swentry",
       Schedule::joint,
       {-11.442575, -9.434122, -9.421843, -9.420984, -9.420783, -9.420730}},
      {"swentry",
       Schedule::shared_first,
       {-11.442575, -9.429450, -9.420824, -9.420723, -9.420713, -9.420711}},
      {"swentry",
       Schedule::conditional,
       {-11.442575, -9.429450, -9.420824, -9.420723, -9.420713, -9.420711}},
      {"geometric",
       Schedule::joint,
       {-14.843773, -12.633166, -12.470972, -12.435549, -12.425533, -12.421668}},
      {"geometric",
       Schedule::shared_first,
       {-14.843773, -12.608035, -12.456463, -12.429895, -12.423061, -12.420450}},
      {"geometric",
       Schedule::conditional,
       {-14.843773, -12.608035, -12.456463, -12.429895, -12.423061, -12.420450}},
      {"flanked",
       Schedule::joint,
       {-15.478934, -10.365277, -9.716365, -9.521681, -9.413444, -9.319417}},
      {"flanked",
       Schedule::shared_first,
       {-15.478934, -10.319338, -9.703936, -9.513367, -9.395332, -9.277310}},
      {"flanked",
       Schedule::conditional,
       {-15.478934, -10.284872, -9.693341, -9.495699, -9.362657, -9.224849}},
  };
  for (const Run& run : runs) {
    for (const Kernel kernel : {Kernel::reference, Kernel::log, Kernel::automatic}) {
      INFO(run.profile, ", schedule ", static_cast<int>(run.schedule));
      std::vector<TrainingStep> steps;
      baum_welch(example(run.profile), fragments(),
                 {.schedule = run.schedule, .iterations = 5, .prior = Prior{}}, {.kernel = kernel},
                 keep(steps));
      REQUIRE(steps.size() == 6);
      // The table has six decimals; floats have seven digits.
      const double allowed = kernel == Kernel::reference ? 1e-6 : 2e-5;
      for (std::size_t n = 0; n < 6; ++n)
        CHECK(std::abs(steps[n].log_prob - run.log_probs[n]) < allowed);
    }
  }
}

TEST_CASE("the objective rises at every step, and belongs to the step's profile") {
  const std::vector<Sequence> sequences = mixed_sequences();
  const Profile by_node = family(Alphabet::dna, 5, 0.5, 7);
  const std::vector<std::pair<Profile, Mode>> starts = {{example("flanked"), Mode::own},
                                                        {flanked_geometric(), Mode::own},
                                                        {flanked_geometric(), Mode::swentry},
                                                        {example("flanked"), Mode::glocal},
                                                        {by_node, Mode::swentry},
                                                        {by_node, Mode::glocal},
                                                        {by_node, Mode::global}};
  for (const auto& pair : starts) {
    const Profile& start = pair.first;
    const Mode mode = pair.second;
    for (unsigned variant = 0; variant < 3 * 8; ++variant) {
      BaumWelchOptions options{
          .mode = {.mode = mode}, .schedule = schedules[variant / 8], .iterations = 5};
      if (variant & 1) options.prior = Prior{};
      options.tied = (variant & 2) && (mode == Mode::own || mode == Mode::swentry);
      if (variant & 4) options.fixed = {{Group::swexit}, parse_fixed("match-emissions:2-3")};
      INFO("mode ", static_cast<int>(mode), ", variant ", variant);
      std::vector<TrainingStep> steps;
      const TrainingStep last =
          baum_welch(start, sequences, options, {.kernel = Kernel::reference}, keep(steps));
      for (std::size_t n = 1; n < steps.size(); ++n)
        CHECK(steps[n].objective() > steps[n - 1].objective());

      const Model model = configure(
          last.profile, {.mode = mode, .hits = Hits::single, .ambiguity = Ambiguity::sum});
      double log_prob = 0;
      for (const Sequence& each : sequences)
        log_prob += reference::score(model, each.residues).log_prob;
      CHECK(last.log_prob == exactly(log_prob));
    }
  }
}

TEST_CASE("the objective never falls under the protein mixture, nor at a maximum") {
  const auto proteins = emitted(family(Alphabet::amino, 12, 0.6), single_swentry, 15);
  for (const Schedule schedule : schedules) {
    std::vector<TrainingStep> steps;
    baum_welch(family(Alphabet::amino, 12, 0.2), proteins, {.schedule = schedule, .iterations = 60},
               {}, keep(steps));
    baum_welch(example("flanked"), fragments(),
               {.schedule = schedule, .iterations = 300, .prior = Prior{}}, {}, keep(steps));
    for (std::size_t n = 1; n < steps.size(); ++n) {
      if (steps[n].iteration > 0) CHECK(steps[n].objective() >= steps[n - 1].objective());
    }
  }
}

TEST_CASE("an update is the counts and the pseudocounts, normalised") {
  // Of the example: B->M 121/45, B->Z 59/45, M->M 8, M->W 2.3, M4:G 1 and M4:T 73/90.
  Prior prior{
      .match = {{1, {1, 1, 1, 2}}}, .transitions = {.mm = 5, .mi = 5, .md = 5}, .swentry = {1, 3}};
  const Profile profile =
      baum_welch(example("swentry"), fragments(), {.iterations = 1, .prior = prior},
                 {.kernel = Kernel::reference})
          .profile;
  CHECK(bracket(profile).bz.value_or(0) == exactly((59.0 / 45 + 1) / 8));
  CHECK(bracket(profile).mw.value_or(0) == exactly(2.3 / 10.3));
  CHECK(profile.match[4][2] == exactly(2 / (4 + 73.0 / 90)));

  SUBCASE("a zero stays zero") {
    CHECK(profile.match[4][0] == 0);
    CHECK(bracket(profile).transitions.mi == 0);
    CHECK(bracket(profile).bd == 0);
  }
  SUBCASE("the standard prior leaves flanks off, and a distribution with no counts as it was") {
    const BracketParameters own = bracket(baum_welch(example("swentry"), fragments()).profile);
    CHECK(own.nn == 0);
    CHECK(own.cc == 0);
    CHECK(own.transitions.ii == 0.5);
  }
}

TEST_CASE("tied routes pool their counts") {
  const BaumWelchOptions options{.iterations = 1, .prior = Prior{}, .tied = true};
  const BracketParameters own = bracket(
      baum_welch(example("swentry"), fragments(), options, {.kernel = Kernel::reference}).profile);
  CHECK(own.bz == own.mw);
  CHECK(own.mw.value_or(0) == exactly((59.0 / 45 + 2.3) / 14.3));
  CHECK(own.transitions.mm + own.mw.value_or(0) == exactly(1));

  const Profile by_node = baum_welch(family(Alphabet::dna, 5, 0.5), fragments(), options).profile;
  CHECK(by_node.swexit.value_or(0) / 4 == exactly(by_node.swentry.value_or(1)));
}

TEST_CASE("a fixed group stays as it is, and the others move") {
  const auto values = [](const Profile& profile) {
    const BracketParameters& p = bracket(profile);
    return std::vector<std::pair<std::string, double>>{{"match-emissions", profile.match[2][0]},
                                                       {"match-transitions", p.transitions.mi},
                                                       {"insert-transitions", p.transitions.ii},
                                                       {"delete-transitions", p.transitions.dd},
                                                       {"insert-emissions", p.insert[0]},
                                                       {"begin", p.bd},
                                                       {"swentry", p.bz.value_or(0)},
                                                       {"swexit", p.mw.value_or(0)},
                                                       {"z-loop", p.zz.value_or(0)},
                                                       {"w-loop", p.ww.value_or(0)},
                                                       {"n-loop", p.nn},
                                                       {"c-loop", p.cc}};
  };
  const auto before = values(flanked_geometric());
  for (const auto& fixed : before) {
    const std::string& name = fixed.first;
    const auto after = values(
        baum_welch(
            flanked_geometric(), mixed_sequences(),
            {.schedule = Schedule::conditional, .iterations = 2, .fixed = {parse_fixed(name)}})
            .profile);
    for (std::size_t n = 0; n < after.size(); ++n) {
      const std::string& other = after[n].first;
      const bool held = other == name || (name == "begin" && other == "swentry") ||
                        (name == "match-transitions" && other == "swexit");
      INFO(name, " is fixed; ", other);
      CHECK(held == (after[n] == before[n]));
    }
  }

  const Profile start = family(Alphabet::dna, 5, 0.5);
  const Profile trained =
      baum_welch(
          start, mixed_sequences(),
          {.iterations = 2,
           .fixed = {parse_fixed("match-transitions:2-3"), parse_fixed("match-emissions:4")}})
          .profile;
  for (std::size_t k = 1; k < 5; ++k) {
    CHECK((trained.transitions[k].mm == start.transitions[k].mm) == (k == 2 || k == 3));
    CHECK((trained.match[k][0] == start.match[k][0]) == (k == 4));
  }
}

TEST_CASE("emitted sequences give back swentry and swexit") {
  for (const Alphabet alphabet : {Alphabet::dna, Alphabet::amino}) {
    Profile truth = family(alphabet, 40, 0.8), start = family(alphabet, 40, 0.5);
    truth.swentry = 0.3;
    truth.swexit = 0.8;
    const Profile by_node =
        baum_welch(start, emitted(truth, single_swentry, 2000, {}), {.iterations = 15}).profile;
    CHECK(by_node.swentry.value_or(0) / 0.3 == doctest::Approx(1).scale(0).epsilon(0.15));
    CHECK(by_node.swexit.value_or(0) / 0.8 == doctest::Approx(1).scale(0).epsilon(0.15));

    start.swentry = start.swexit = 0.1;
    truth = convert(truth, ProfileFormat::bracket);
    const BracketParameters shared =
        bracket(baum_welch(convert(start, ProfileFormat::bracket), emitted(truth, {}, 2000),
                           {.iterations = 10})
                    .profile);
    CHECK(shared.bz.value_or(0) / 0.3 == doctest::Approx(1).scale(0).epsilon(0.15));
    CHECK(shared.mw.value_or(0) * 39 / 0.8 == doctest::Approx(1).scale(0).epsilon(0.15));
  }
}

TEST_CASE("with no flanks, the swexit that is learned is high, and is still the likeliest") {
  Profile truth = family(Alphabet::amino, 30, 0.3);
  truth.swentry = 0.3;
  truth.swexit = 0.6;
  const std::vector<Sequence> sequences = emitted(truth, single_swentry, 500);
  BaumWelchOptions options{.prior = Prior{}};
  for (const Group group : {Group::match_emissions, Group::match_transitions, Group::begin,
                            Group::insert_transitions, Group::delete_transitions, Group::swentry}) {
    options.fixed.push_back({group});
  }
  const double learned = baum_welch(truth, sequences, options).profile.swexit.value_or(0);
  const auto log_prob = [&](double swexit) {
    truth.swexit = swexit;
    const Model model = configure(truth, single_swentry);
    double sum = 0;
    for (const Sequence& each : sequences) sum += reference::score(model, each.residues).log_prob;
    return sum;
  };
  CHECK(learned > 0.7);
  for (const double other : {0.6, 0.97 * learned, 1.03 * learned}) {
    CHECK(log_prob(learned) > log_prob(other));
  }
}

TEST_CASE("results do not depend on the threads, nor on where the counts are summed") {
  const Profile start = family(Alphabet::dna, 30, 0.3);
  const auto sequences =
      emitted(family(Alphabet::dna, 30, 0.8), single_swentry, 600, {.flank_length = 20});
  const CountSource halves = [&](const Profile& profile, const ModeOptions& mode) {
    SummedCounts sums = sum_counts(profile, mode, std::span(sequences).first(250));
    sums.add(sum_counts(profile, mode, std::span(sequences).subspan(250)));
    return sums;
  };
  for (const Schedule schedule : schedules) {
    const BaumWelchOptions options{.schedule = schedule, .iterations = 2};
    const TrainingStep alone = baum_welch(start, sequences, options);
    const TrainingStep threaded = baum_welch(start, sequences, options, {.threads = 3});
    CHECK(alone.profile == threaded.profile);
    CHECK(alone.log_prob == threaded.log_prob);
    if (schedule == Schedule::conditional) {
      CHECK_THROWS_AS(baum_welch(start, halves, options), Error);
    } else {
      CHECK(baum_welch(start, halves, options).log_prob ==
            doctest::Approx(alone.log_prob).epsilon(1e-7));
    }
  }
}

TEST_CASE("a run stops when it has converged, or when the callback throws") {
  const TrainingStep last = baum_welch(example("swentry"), fragments(), {.prior = Prior{}});
  CHECK(last.iteration < 12);
  CHECK(std::abs(last.log_prob - -9.420711) < 1e-4);
  CHECK_THROWS_AS(baum_welch(example("swentry"), fragments(), {}, {},
                             [](const TrainingStep&) { throw std::range_error("stop"); }),
                  std::range_error);
}

TEST_CASE("what cannot be trained is refused by name") {
  const auto refused = [](const BaumWelchOptions& options, const char* cause,
                          const std::vector<Sequence>& sequences = fragments()) {
    CHECK_THROWS_WITH_AS(baum_welch(example("swentry"), sequences, options),
                         doctest::Contains(cause), Error);
  };
  refused({.mode = {.mode = Mode::local}}, "local");
  refused({.mode = {.hits = Hits::multi}}, "multi");
  refused({.mode = {.mode = Mode::swentry, .exit = ExitRule::aggregate}}, "aggregate");
  refused({.mode = {.mode = Mode::glocal}, .tied = true}, "tie");
  refused({.mode = {.mode = Mode::swentry, .swentry = 0}, .tied = true}, "zero");
  refused({.prior = standard_prior(Alphabet::amino)}, "prior");
  refused({.fixed = {parse_fixed("match-emissions:6")}}, "nodes 1 to 5");
  refused({.fixed = {parse_fixed("match-transitions:2")}}, "share");
  refused({}, "no sequences", {});
  refused({}, "\"stray\"", {fragments()[0], {"stray", "", encode(Alphabet::dna, "AAA")}});
  CHECK_THROWS_WITH_AS(parse_fixed("emissions"), doctest::Contains("match-emissions"), Error);
  CHECK_THROWS_AS(parse_fixed("match-emissions:3-"), Error);
}

}  // namespace
}  // namespace stripehmm::test
