// Times each public call beside the calls of HMMER's library that do its job, for wide.py.
//
//   bench_wide PROFILE SEQUENCES FILTER
//
// For each call whose name has FILTER, it prints the name, our seconds, and HMMER's or 0.
#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include "fastest.hpp"
#include "hmmer_peer.hpp"
#include "stripehmm/calibrate.hpp"
#include "stripehmm/coefficients.hpp"
#include "stripehmm/domains.hpp"
#include "stripehmm/emit.hpp"
#include "stripehmm/filters.hpp"
#include "stripehmm/profile_reader.hpp"
#include "stripehmm/profile_writer.hpp"
#include "stripehmm/reference.hpp"
#include "stripehmm/sequence_reader.hpp"
#include "stripehmm/serialise.hpp"

namespace stripehmm::bench {
namespace {

constexpr double seconds_for_each = 0.03;

void run(const std::string& profile_path, const std::string& sequence_path,
         std::string_view filter) {
  HmmerPeer peer(profile_path, sequence_path);
  const Jobs theirs = peer.jobs();
  const auto once = [&](const std::string& name, const auto& work) {
    if (name.find(filter) == std::string::npos) return;
    const double ours = fastest(work, seconds_for_each);
    fmt::print("{}\t{}\t{}\n", name, ours,
               theirs.contains(name) ? fastest(theirs.at(name), seconds_for_each) : 0);
  };

  const Profile profile = read_profile(profile_path);
  const std::vector<Sequence> sequences = read_sequences(sequence_path, profile.alphabet);
  std::vector<Residues> all;
  all.reserve(sequences.size());
  for (const Sequence& sequence : sequences) all.emplace_back(sequence.residues);
  const auto each = [&](const std::string& name, const auto& call) {
    once(name, [&] {
      for (const Residues x : all) benchmark::DoNotOptimize(call(x));
    });
  };

  const PreparedProfile local(profile), single(profile, {.hits = Hits::single});
  Workspace workspace;
  once("read_profile", [&] { read_profile(profile_path); });
  once("read_sequences", [&] { read_sequences(sequence_path, profile.alphabet); });
  once("format_profile", [&] { format_profile(profile, ProfileFormat::hmmer3); });
  once("serialise", [&] { deserialise_profile(serialise(profile)); });
  // The first score builds the tables.
  once("PreparedProfile", [&] { score(PreparedProfile(profile), all[0].first(1), workspace); });

  std::vector<Score> scores(all.size());
  const auto batch = [&](ScoreOptions options) {
    return [&, options] { score_batch(local, all, scores, workspace, options); };
  };
  each("score", [&](Residues x) { return score(local, x, workspace); });
  once("score_batch", batch({}));
  once("score_batch, log", batch({.kernel = Kernel::log}));
  once("score_batch, viterbi", batch({.algorithm = Algorithm::viterbi}));
  each("matrix", [&](Residues x) { return matrix(local, x, Algorithm::forward, workspace); });
  each("reference::score", [&](Residues x) { return reference::score(local.model(), x); });

  Random random;
  Counts counts(profile.alphabet, profile.length());
  each("hit_posteriors", [&](Residues x) { return hit_posteriors(local, x, workspace); });
  each("posteriors", [&](Residues x) { return posteriors(local, x, workspace); });
  each("optimal_accuracy_path",
       [&](Residues x) { return optimal_accuracy_path(local, x, workspace); });
  each("viterbi_path", [&](Residues x) { return viterbi_path(local, x, workspace); });
  const auto ignore = [](const Path&) {};
  each("sample_paths",
       [&](Residues x) { return sample_paths(local, x, 200, random, ignore, workspace); });
  each("expected_counts", [&](Residues x) { return expected_counts(single, x, workspace); });
  once("add_counts", [&] { add_counts(single, all, {}, counts, workspace); });
  once("NodeSweep", [&] {
    for (NodeSweep sweep(single, all, {.workspace = &workspace}); !sweep.done();) sweep.advance();
  });

  const Filters filters(profile);
  FilterWorkspace memory;
  const DomainFinder finder(profile);
  const Emitter emitter(local.model());
  std::uint64_t drawn = 0;
  each("Filters::msv_nats", [&](Residues x) { return filters.msv_nats(x, memory); });
  each("Filters::viterbi_nats", [&](Residues x) { return filters.viterbi_nats(x, memory); });
  each("Filters::biased_null_nats", [&](Residues x) { return filters.biased_null_nats(x); });
  each("DomainFinder::find", [&](Residues x) { return finder.find(x, workspace); });
  once("calibrate", [&] { calibrate(profile); });
  each("Emitter::draw", [&](Residues) { return emitter.draw(++drawn); });
}

}  // namespace
}  // namespace stripehmm::bench

int main(int argc, char** argv) try {
  if (argc != 4) throw std::invalid_argument("usage: bench_wide PROFILE SEQUENCES FILTER");
  stripehmm::bench::run(argv[1], argv[2], argv[3]);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
