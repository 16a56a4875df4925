// Each kind of decoding beside Forward, one sequence at a time, in cells a second:
//   bench_decoding PROFILE SEQUENCES [--benchmark_...]
// The counters say how many sequences each arithmetic answered.
#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include <functional>

#include "stripehmm/coefficients.hpp"
#include "stripehmm/counts.hpp"
#include "stripehmm/error.hpp"
#include "stripehmm/path.hpp"
#include "stripehmm/profile_reader.hpp"
#include "stripehmm/sequence_reader.hpp"

namespace stripehmm {
namespace {

using All = std::span<const Residues>;
using Task = std::function<void(const PreparedProfile&, All, Workspace&)>;

template <class Call>
Task for_each(Call call) {
  return [call](const PreparedProfile& profile, All all, Workspace& workspace) {
    for (const Residues x : all) benchmark::DoNotOptimize(call(profile, x, workspace, {}));
  };
}

double sample(const PreparedProfile& profile, Residues x, Workspace& workspace,
              const DecodeOptions& options) {
  Random random;
  return sample_paths(
      profile, x, 200, random, [](const Path&) {}, workspace, options);
}

Task count_with(Kernel kernel) {
  return [kernel](const PreparedProfile& profile, All all, Workspace& workspace) {
    Counts counts(profile.model().alphabet, profile.model().length());
    add_counts(profile, all, {}, counts, workspace, {.kernel = kernel});
  };
}

void forward_in_logs(const PreparedProfile& profile, All all, Workspace& workspace) {
  for (const Residues x : all) score(profile, x, workspace, {.kernel = Kernel::log});
}

void sweep(const PreparedProfile& profile, All all, Workspace&) {
  for (NodeSweep nodes(profile, all); !nodes.done();) nodes.advance();
}

void time_task(benchmark::State& state, const Task& task, const PreparedProfile& profile, All all) {
  Workspace workspace;
  task(profile, all, workspace);
  const KernelCounts used = workspace.counts();
  for ([[maybe_unused]] auto iteration : state) task(profile, all, workspace);
  std::size_t cells = 0;
  for (const Residues x : all) cells += x.size() * profile.model().length();
  state.counters["cells"] = {static_cast<double>(cells),
                             benchmark::Counter::kIsIterationInvariantRate};
  state.counters["float"] = static_cast<double>(used.scaled_float);
  state.counters["wider"] = static_cast<double>(used.scaled_double + used.extended + used.log);
}

void run(const char* profile_path, const char* sequence_path) {
  const Profile profile = read_profile(profile_path);
  const std::vector<Sequence> sequences = read_sequences(sequence_path, profile.alphabet);
  std::vector<Residues> all;
  all.reserve(sequences.size());
  for (const Sequence& sequence : sequences) all.emplace_back(sequence.residues);

  const std::vector<std::pair<std::string, Task>> tasks = {
      {"forward", for_each(score)},
      {"hits", for_each(hit_posteriors)},
      {"accuracy", for_each(optimal_accuracy_path)},
      {"viterbi-path", for_each(viterbi_path)},
      {"200-samples", for_each(sample)},
      {"counts", count_with(Kernel::automatic)},
      {"counts-apart", for_each(expected_counts)},
      {"sweep", sweep},
      {"log-forward", forward_in_logs},
      {"log-counts", count_with(Kernel::log)}};
  for (const Isa isa : supported_isas()) {
    for (const auto& [label, mode] : {std::pair("local", Mode::local),
                                      {"glocal", Mode::glocal},
                                      {"global", Mode::global},
                                      {"swentry", Mode::swentry}}) {
      const PreparedProfile prepared(profile, {.mode = mode, .hits = Hits::single}, isa);
      for (const auto& [kind, task] : tasks) {
        benchmark::RegisterBenchmark(fmt::format("{}/{}/{}", name(isa), label, kind).c_str(),
                                     time_task, task, prepared, All(all));
      }
    }
  }
  benchmark::RunSpecifiedBenchmarks();
}

}  // namespace
}  // namespace stripehmm

int main(int argc, char** argv) try {
  benchmark::Initialize(&argc, argv);
  if (argc != 3)
    throw stripehmm::Error("usage: bench_decoding PROFILE SEQUENCES [--benchmark_...]");
  stripehmm::run(argv[1], argv[2]);
} catch (const std::exception& error) {
  fmt::print(stderr, "{}\n", error.what());
  return 1;
}
