// What the scoring calls promise beside their scores.
#include <doctest/doctest.h>

#include <cfenv>
#include <limits>
#include <thread>

#include "check/random_cases.hpp"
#include "stripehmm/score.hpp"
#include "support/messages.hpp"

namespace stripehmm {
namespace {

struct Example {
  detail::RandomCases random{1};
  Profile profile = random.profile(detail::Kind::hmmer3, detail::Style::usual, Alphabet::amino, 40);
  std::vector<Code> peptide = random.letters(Alphabet::amino, 30);
  Workspace workspace;
};

TEST_CASE_FIXTURE(Example, "threads share a prepared profile from its first use") {
  const double expected = score(PreparedProfile(profile), peptide, workspace).bits;
  const PreparedProfile shared(profile);
  std::vector<double> bits(8);
  {
    std::vector<std::jthread> threads;
    threads.reserve(bits.size());
    for (double& result : bits) {
      threads.emplace_back([&] {
        Workspace own;
        score(shared, peptide, own, {Algorithm::backward, Kernel::log});
        result = score(shared, peptide, own).bits;
      });
    }
  }
  CHECK(bits == std::vector(8, expected));
}

TEST_CASE_FIXTURE(Example, "a call leaves the floating-point mode as it was") {
  std::fesetround(FE_UPWARD);
  score(PreparedProfile(profile), peptide, workspace);
  const volatile float one = 1, least = std::numeric_limits<float>::min();
  const volatile float rounded = one + least, subnormal = least / 4;
  std::fesetround(FE_TONEAREST);
  CHECK(rounded > 1);
  CHECK(subnormal > 0);
}

TEST_CASE_FIXTURE(Example, "a batch keeps its order, whatever the lengths") {
  const PreparedProfile prepared(profile);
  const std::vector<Code> pool = random.letters(Alphabet::amino, 3000);
  std::vector<Residues> batch{pool};
  for (int n = 0; n < 200; ++n)
    batch.push_back(Residues(pool).subspan(random.below(1000), random.below(90)));
  std::vector<Score> scores(batch.size());
  score_batch(prepared, batch, scores, workspace);
  for (std::size_t n = 0; n < batch.size(); ++n) {
    const double alone = score(prepared, batch[n], workspace).bits;
    CHECK((scores[n].bits == alone || std::abs(scores[n].bits - alone) < 1e-4));
  }
}

TEST_CASE_FIXTURE(Example, "bad arguments are refused") {
  const PreparedProfile prepared(profile);
  const std::vector<Code> text = {'A', 'C'};
  const std::vector<Residues> batch = {peptide, text};
  std::vector<Score> scores(2);
  test::check_refuses([&] { score(prepared, text, workspace); }, {"67 is not a code"});
  test::check_refuses([&] { score_batch(prepared, batch, scores, workspace); }, {"not a code"});
  test::check_refuses([&] { score_batch(prepared, batch, {}, workspace); }, {"2 sequences"});
  test::check_refuses([] { PreparedProfile{Model{}}; }, {"sizes"});
  const Isa foreign = widest_isa() == Isa::neon ? Isa::sse : Isa::neon;
  test::check_refuses([&] { PreparedProfile(profile, {}, foreign); }, {"cannot run"});
}

}  // namespace
}  // namespace stripehmm
