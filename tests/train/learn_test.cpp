#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "stripehmm/error.hpp"
#include "stripehmm/reference.hpp"
#include "stripehmm/train.hpp"
#include "train/posterior_mean.hpp"
#include "train/support.hpp"

namespace stripehmm::test {
namespace {

constexpr ModeOptions whole{.mode = Mode::glocal, .hits = Hits::single};

double mean_bits(const Profile& profile, std::span<const Sequence> sequences) {
  const PreparedProfile local(profile);
  Workspace workspace;
  double sum = 0;
  for (const Sequence& each : sequences) sum += score(local, each.residues, workspace).bits;
  return sum / static_cast<double>(sequences.size());
}

void check_sums(const Profile& profile) {
  const doctest::Approx one = doctest::Approx(1).epsilon(1e-9);
  for (std::size_t k = 0; k <= profile.length(); ++k) {
    const Transitions& t = profile.transitions[k];
    CHECK(t.mm + t.mi + t.md == one);
    CHECK(t.im + t.ii == one);
    CHECK(t.dm + t.dd == one);
    if (k > 0) CHECK(std::accumulate(profile.match[k].begin(), profile.match[k].end(), 0.0) == one);
  }
}

// The learned profile must be about as long as the true one, and nearly as good on new members.
void check_learned(const Profile& truth, std::span<const Sequence> sequences) {
  const Profile learned = train(truth.alphabet, sequences).profile;
  CHECK(learned.length() >= truth.length() * 9 / 10);
  CHECK(learned.length() <= truth.length() * 12 / 10);
  const auto unseen = emitted(truth, whole, 100, {.seed = 99, .flank_length = 0});
  CHECK(mean_bits(learned, unseen) > 0.85 * mean_bits(truth, unseen));
  check_sums(learned);
}

TEST_CASE("a family is learned from its members") {
  for (const Alphabet alphabet : {Alphabet::amino, Alphabet::dna}) {
    const Profile truth = family(alphabet, 80, 0.75);
    CAPTURE(name(alphabet));
    SUBCASE("whole") { check_learned(truth, emitted(truth, whole, 100)); }
    SUBCASE("in random flanks") {
      check_learned(truth, emitted(truth, whole, 100, {.flank_length = 40}));
    }
    SUBCASE("none of which has all of it") {
      std::vector<Sequence> pieces = emitted(truth, whole, 200);
      for (std::size_t n = 0; n < pieces.size(); ++n) {
        std::vector<Code>& residues = pieces[n].residues;
        residues.erase(residues.begin(), residues.begin() + static_cast<long>(n % 5 * 8));
        residues.resize(std::min<std::size_t>(residues.size(), 50));
      }
      check_learned(truth, pieces);
    }
    SUBCASE("among strays") {
      std::vector<Sequence> sequences = emitted(truth, whole, 100);
      sequences.push_back(emitted(family(alphabet, 2000, 0), whole, 1).front());
      for (const char* text : {"", "*", "NNNN"})
        sequences.push_back({"", "", encode(alphabet, text)});
      check_learned(truth, sequences);
    }
  }
}

TEST_CASE("a few distant members keep their whole length") {
  const Profile truth = family(Alphabet::amino, 150, 0.35);
  for (std::size_t count = 2; count <= 5; ++count) {
    CHECK(train(truth.alphabet, emitted(truth, whole, count)).profile.length() > 135);
  }
}

TEST_CASE("sequences that do not align yet never lengthen the model") {
  const Profile truth = family(Alphabet::amino, 100, 0.2);
  const std::vector<Sequence> sequences = emitted(truth, whole, 40, {.flank_length = 60});
  std::size_t longest_sequence = 0, longest_model = 0;
  for (const Sequence& each : sequences) {
    longest_sequence = std::max(longest_sequence, each.residues.size());
  }
  train(truth.alphabet, sequences, {}, [&](const TrainingStep& step) {
    longest_model = std::max(longest_model, step.profile.length());
  });
  CHECK(longest_model < longest_sequence * 3 / 2);
}

TEST_CASE("learning gives back swentry and swexit from a large set") {
  Profile truth = family(Alphabet::amino, 60, 0.8);
  truth.swentry = 0.3;
  truth.swexit = 0.6;
  const Profile learned =
      train(truth.alphabet, emitted(truth, {.mode = Mode::swentry, .hits = Hits::single}, 3000, {}))
          .profile;
  CHECK(learned.swentry.value_or(0) / 0.3 == doctest::Approx(1).scale(0).epsilon(0.15));
  CHECK(learned.swexit.value_or(0) / 0.6 == doctest::Approx(1).scale(0).epsilon(0.15));
}

TEST_CASE("the saved model scores as its last row says, on any number of threads") {
  const auto sequences = emitted(family(Alphabet::dna, 400, 0.8), whole, 80);
  std::vector<TrainingStep> steps;
  const TrainingStep last = train(Alphabet::dna, sequences, {}, keep(steps));
  CHECK(last.profile == train(Alphabet::dna, sequences, {.counting = {.threads = 3}}).profile);
  REQUIRE(steps.size() == last.iteration + 1);
  CHECK(last.profile.calibration);
  CHECK(steps.back().log_prob > steps.front().log_prob);

  const PreparedProfile saved(
      read_profile(Source::from_text(format_profile(last.profile, ProfileFormat::hmmer3))),
      {.mode = Mode::swentry, .hits = Hits::single});
  Workspace workspace;
  double log_prob = 0;
  for (const Sequence& each : sequences)
    log_prob += score(saved, each.residues, workspace).log_prob;
  CHECK(log_prob == doctest::Approx(steps.back().log_prob).epsilon(1e-5));  // Five decimals.
}

TEST_CASE("E-values of a learned profile hold on random sequences") {
  const Profile truth = family(Alphabet::amino, 80, 0.5);
  const Profile learned = train(truth.alphabet, emitted(truth, whole, 30)).profile;
  const ScoreDistribution tail = learned.calibration.value_or(Calibration{}).forward;
  const PreparedProfile local(learned);
  Workspace workspace;
  int below = 0;  // A P-value of 0.01, of which 50 are expected.
  for (const Sequence& each : emitted(family(truth.alphabet, 200, 0), whole, 5000)) {
    below += std::exp(-tail.lambda *
                      (score(local, each.residues, workspace).bits - tail.location)) < 0.01;
  }
  CHECK(below > 20);
  CHECK(below < 100);
}

TEST_CASE("the smallest sets give a valid profile, and an empty one is refused") {
  const std::vector<std::vector<const char*>> sets = {
      {"A"},       {"ACDEFGHIK"},      {"A", "C"},
      {"*", "XX"}, {"ACDEF", "ACDEF"}, {"WWWWWWWW", "DEDEDEDE", "K", ""}};
  for (const auto& set : sets) {
    std::vector<Sequence> sequences;
    sequences.reserve(set.size());
    for (const char* text : set) sequences.push_back({text, "", encode(Alphabet::amino, text)});
    const TrainingStep last = train(Alphabet::amino, sequences);
    CHECK(std::isfinite(last.log_prob));
    check_sums(last.profile);
    CHECK(std::isfinite(
        train(Alphabet::amino, sequences, {.format = ProfileFormat::bracket}).log_prob));
  }
  CHECK_THROWS_AS(train(Alphabet::dna, {}), Error);
  CHECK_THROWS_AS(train(Alphabet::dna, std::vector<Sequence>(2)), Error);
}

TEST_CASE("a start keeps its length and format, and loses what is no longer true of it") {
  Profile start = family(Alphabet::dna, 7, 0.5);
  start.annotation.gathering = Cutoff{20, 20};
  start.annotation.accession = "X1";
  const Profile trained = train(Alphabet::dna, fragments(), {.start = start}).profile;
  CHECK(trained.length() == 7);
  CHECK(trained.annotation.accession == "X1");
  CHECK(!trained.annotation.gathering);
  CHECK(trained.calibration);
  check_sums(trained);
  CHECK(bracket(train(Alphabet::dna, fragments(), {.start = example("geometric")}).profile).ww);
  CHECK_THROWS_AS(train(Alphabet::amino, fragments(), {.start = start}), Error);
}

TEST_CASE("the tabled posterior mean is close to the exact one") {
  const std::vector<Dirichlet> mixture = standard_prior(Alphabet::amino).match;
  const training::PosteriorMean tabled(mixture);
  std::mt19937 random(1);
  for (int trial = 0; trial < 200; ++trial) {
    std::vector<double> counts(20), exact(20);
    for (int n = 0; n < trial % 9; ++n)
      counts[random() % 20] += std::pow(1.5, static_cast<double>(random() % 20) - 12);
    const double total = std::accumulate(counts.begin(), counts.end(), 0.0);
    for (const auto& [weight, alpha] : mixture) {
      const double sum = std::accumulate(alpha.begin(), alpha.end(), 0.0);
      double log_share = std::log(weight) + std::lgamma(sum) - std::lgamma(sum + total);
      for (std::size_t a = 0; a < 20; ++a)
        log_share += std::lgamma(alpha[a] + counts[a]) - std::lgamma(alpha[a]);
      for (std::size_t a = 0; a < 20; ++a)
        exact[a] += std::exp(log_share) * (counts[a] + alpha[a]) / (total + sum);
    }
    const double scale = std::accumulate(exact.begin(), exact.end(), 0.0);
    tabled.apply(counts);
    // Straight lines between counts a quarter apart miss a component's share by up to 1%.
    for (std::size_t a = 0; a < 20; ++a) CHECK(std::abs(counts[a] * scale / exact[a] - 1) < 0.02);
  }
}

TEST_CASE("Arthur1A's unseen copies score 86 bits" * doctest::skip(no_shared_data())) {
  const auto copies = read_sequences(shared_path("data/dna/Arthur1A-copies.fa"), Alphabet::dna);
  std::array<std::vector<Sequence>, 2> halves;
  for (std::size_t n = 0; n < copies.size(); ++n) halves[n % 2].push_back(copies[n]);
  CHECK(mean_bits(train(Alphabet::dna, halves[0]).profile, halves[1]) >= 86);
}

}  // namespace
}  // namespace stripehmm::test
