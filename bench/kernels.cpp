// Each kernel alone, by algorithm, instruction set and model length, in cells a second.
// The inputs are generated, so this needs no data; versus_hmmer.py times real ones.
#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include <array>
#include <cmath>

#include "check/random_cases.hpp"
#include "score/attempt.hpp"
#include "stripehmm/reference.hpp"

namespace stripehmm {
namespace {

using detail::Layout;

constexpr std::size_t target_length = 350;

Profile profile_of(const benchmark::State& state) {
  return detail::RandomCases(1).profile(detail::Kind::hmmer3, detail::Style::usual, Alphabet::amino,
                                        state.range(0));
}

void count_cells(benchmark::State& state, std::size_t sequences) {
  state.counters["cells"] = {static_cast<double>(sequences * target_length * state.range(0)),
                             benchmark::Counter::kIsIterationInvariantRate};
}

void time_kernel(benchmark::State& state, Algorithm algorithm, simd::Arithmetic arithmetic,
                 Layout layout, Isa isa) {
  const PreparedProfile profile(profile_of(state), {}, isa);
  Workspace workspace;
  detail::Attempt attempt(profile.tables().direction(algorithm), arithmetic, workspace.scratch());
  if (!attempt.has(layout)) return state.SkipWithError("the kernel declines this model");

  const std::size_t count = layout == Layout::lanes ? attempt.width() : 1;
  const std::vector<Code> residues =
      detail::RandomCases(2).letters(Alphabet::amino, count * target_length);
  std::vector<detail::Pending> group;
  for (std::size_t n = 0; n < count; ++n) {
    group.push_back({Residues(residues).subspan(n * target_length, target_length), n});
  }
  std::vector<std::optional<Score>> scores(count);
  for ([[maybe_unused]] auto iteration : state) {
    if (layout == Layout::lanes) {
      attempt.lanes(group, scores);
    } else {
      scores[0] = attempt.striped(group[0].scored);
    }
  }
  const double expected = reference::score(profile.model(), group[0].scored, algorithm).bits;
  if (std::abs(scores[0].value_or(Score{0, 1e9}).bits - expected) > allowed_error_bits(expected)) {
    state.SkipWithError("wrong score");
  }
  count_cells(state, count);
}

void time_reference(benchmark::State& state, Algorithm algorithm) {
  const Model model = configure(profile_of(state));
  const std::vector<Code> residues = detail::RandomCases(2).letters(Alphabet::amino, target_length);
  for ([[maybe_unused]] auto iteration : state) {
    benchmark::DoNotOptimize(reference::score(model, residues, algorithm));
  }
  count_cells(state, 1);
}

void time_preparation(benchmark::State& state) {
  const Profile profile = profile_of(state);
  const std::array<Code, 1> residue{};
  Workspace workspace;
  for ([[maybe_unused]] auto iteration : state) {
    benchmark::DoNotOptimize(score(PreparedProfile(profile), residue, workspace));
  }
}

template <class... Arguments>
void add(const std::string& label, Arguments... arguments) {
  auto* const timed = benchmark::RegisterBenchmark(label.c_str(), arguments...);
  for (const int M : {35, 70, 150, 260, 400, 1100, 2400}) timed->Arg(M);
}

void add_kernels(const std::string& prefix, Algorithm algorithm, Isa isa) {
  using enum simd::Arithmetic;
  for (const auto arithmetic :
       {scaled_float, scaled_double, extended, extended_double, split_log, log, best}) {
    if ((arithmetic == best) != (algorithm == Algorithm::viterbi)) continue;
    for (const Layout layout : {Layout::striped, Layout::lanes}) {
      if ((arithmetic == log || arithmetic == extended_double) && layout == Layout::lanes) continue;
      add(fmt::format("{}/{}/{}", prefix, detail::kernel_name(arithmetic, layout), name(isa)),
          time_kernel, algorithm, arithmetic, layout, isa);
    }
  }
}

}  // namespace
}  // namespace stripehmm

int main(int argc, char** argv) {
  using namespace stripehmm;
  add("prepare", time_preparation);
  for (const auto algorithm : {Algorithm::forward, Algorithm::backward, Algorithm::viterbi}) {
    const std::string prefix(name(algorithm));
    add(prefix + "/reference", time_reference, algorithm);
    for (const Isa isa : supported_isas()) add_kernels(prefix, algorithm, isa);
  }
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 1;
  benchmark::RunSpecifiedBenchmarks();
}
