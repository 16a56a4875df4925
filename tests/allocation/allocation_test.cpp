// This program counts every allocation, so it stands alone.
#include <doctest/doctest.h>

#include <cstdlib>
#include <new>

#include "check/modes.hpp"
#include "check/random_cases.hpp"
#include "stripehmm/score.hpp"

namespace {
std::size_t allocations = 0, allocated_bytes = 0;

void* counted(std::size_t bytes, std::size_t alignment) {
  ++allocations;
  allocated_bytes += bytes;
  return std::aligned_alloc(alignment, (bytes / alignment + 1) * alignment);
}
}  // namespace

void* operator new(std::size_t bytes) { return counted(bytes, alignof(std::max_align_t)); }
void* operator new[](std::size_t bytes, std::align_val_t alignment) {
  return counted(bytes, static_cast<std::size_t>(alignment));
}
[[gnu::noinline]] void operator delete(void* memory) noexcept { std::free(memory); }
[[gnu::noinline]] void operator delete(void* memory, std::size_t) noexcept { std::free(memory); }
void operator delete[](void* memory, std::align_val_t) noexcept { std::free(memory); }

namespace stripehmm {
namespace {

Profile protein(std::size_t M) {
  return detail::RandomCases(1).profile(detail::Kind::hmmer3, detail::Style::usual, Alphabet::amino,
                                        M);
}

TEST_CASE("a call on a 30-residue peptide allocates nothing") {
  const Profile profile = protein(150);
  const std::vector<Code> peptide = detail::RandomCases(2).letters(Alphabet::amino, 30);
  const std::vector<Residues> batch(64, peptide);
  std::vector<Score> scores(batch.size());
  for (const auto& mode : detail::modes_to_check(profile)) {
    const PreparedProfile prepared(profile, mode.options);
    for (const ScoreOptions options :
         {ScoreOptions{}, ScoreOptions{Algorithm::backward, Kernel::log},
          ScoreOptions{Algorithm::viterbi}}) {
      Workspace workspace;
      const auto allocations_of_calls = [&] {
        const std::size_t before = allocations;
        score(prepared, peptide, workspace, options);
        score_batch(prepared, batch, scores, workspace, options);
        return allocations - before;
      };
      CHECK(allocations_of_calls() > 0);
      CHECK(allocations_of_calls() == 0);
    }
  }
}

TEST_CASE("memory grows with the model, and not with the target") {
  const auto bytes = [](std::size_t M, std::size_t L) {
    const Profile profile = protein(M);
    const std::vector<Code> residues = detail::RandomCases(2).letters(Alphabet::amino, L);
    const std::size_t before = allocated_bytes;
    Workspace workspace;
    score(PreparedProfile(profile), residues, workspace);
    return allocated_bytes - before;
  };
  bytes(1, 1);  // The CPU is detected once.
  CHECK(bytes(260, 350'000) == bytes(260, 35'000));
  CHECK(bytes(2600, 350) <= 10 * bytes(260, 350));
}

}  // namespace
}  // namespace stripehmm
