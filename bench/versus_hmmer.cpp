// Times the public scoring calls beside HMMER's p7_ForwardParser, for versus_hmmer.py.
//
//   bench_versus_hmmer PROFILE SEQUENCES ROUNDS CASE...
//
// A CASE is isa/algorithm/kernel/mode/hits/call, such as avx2/forward/auto/local/multi/batch. Each
// round times HMMER and then every case, and prints a row for each: the case, its cells a second,
// HMMER's, and the share of sequences that a kernel gave up on.
#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <map>
#include <sstream>

#include "hmmer_peer.hpp"
#include "stripehmm/error.hpp"
#include "stripehmm/profile_reader.hpp"
#include "stripehmm/score.hpp"
#include "stripehmm/sequence_reader.hpp"

namespace stripehmm::bench {
namespace {

struct Case {
  std::string label;
  PreparedProfile profile;
  ScoreOptions options;
  bool batch;
};

Case parse_case(const std::string& label, const Profile& profile) {
  std::istringstream words(label);
  const auto next = [&]<class T>(const std::map<std::string, T>& choices) {
    std::string word;
    std::getline(words, word, '/');
    return choices.at(word);
  };
  std::map<std::string, Isa> isas;
  for (const Isa isa : supported_isas()) isas.emplace(name(isa), isa);
  using enum Algorithm;
  using enum Mode;
  const Isa isa = next(isas);
  const ScoreOptions options{
      next(std::map<std::string, Algorithm>{
          {"forward", forward}, {"backward", backward}, {"viterbi", viterbi}}),
      next(std::map<std::string, Kernel>{{"auto", Kernel::automatic}, {"log", Kernel::log}})};
  const ModeOptions mode{
      next(std::map<std::string, Mode>{
          {"local", local}, {"glocal", glocal}, {"global", global}, {"swentry", swentry}}),
      next(std::map<std::string, Hits>{{"single", Hits::single}, {"multi", Hits::multi}})};
  return {label, PreparedProfile(profile, mode, isa), options,
          next(std::map<std::string, bool>{{"batch", true}, {"one", false}})};
}

// Evenly spaced sequences: about `cells` cells' worth, but no fewer than `least`.
std::vector<std::size_t> sample(std::span<const Sequence> all, std::size_t M, double cells,
                                std::size_t least) {
  double total = 0;
  for (const Sequence& sequence : all) total += static_cast<double>(M * sequence.residues.size());
  const auto wanted = static_cast<std::size_t>(static_cast<double>(all.size()) * cells / total);
  std::vector<std::size_t> chosen(std::min(all.size(), std::max(least, wanted)));
  for (std::size_t n = 0; n < chosen.size(); ++n) chosen[n] = n * all.size() / chosen.size();
  return chosen;
}

class Race {
 public:
  Race(const std::string& profile_path, const std::string& sequence_path)
      : profile(read_profile(profile_path)),
        sequences_(read_sequences(sequence_path, profile.alphabet)),
        peer_(profile_path, sequence_path),
        few_(sample(sequences_, profile.length(), 1e7, 64)),
        many_(sample(sequences_, profile.length(), 5e7, 1024)) {}

  // Both sides must be doing the same job.
  void compare_scores() {
    const PreparedProfile local(profile);
    for (const std::size_t n : few_) {
      const Residues residues = sequences_[n].residues;
      const double theirs = local.model().to_score(peer_.forward(n), residues).bits;
      const double ours = score(local, residues, workspace_).bits;
      if (!(std::abs(ours - theirs) < 0.01 + 1e-4 * std::abs(ours))) {
        throw Error(fmt::format("{}: {} bits, but HMMER has {}", sequences_[n].name, ours, theirs));
      }
    }
  }

  double time_peer() {
    return speed(few_, [&] {
      for (const std::size_t n : few_) peer_.forward(n);
    });
  }

  void time(const Case& timed, double peer_speed) {
    const auto& chosen = timed.batch ? many_ : few_;
    std::vector<Residues> batch;
    batch.reserve(chosen.size());
    for (const std::size_t n : chosen) batch.emplace_back(sequences_[n].residues);
    std::vector<Score> scores(batch.size());
    const auto before = workspace_.counts().fallbacks;
    const double ours = speed(chosen, [&] {
      if (timed.batch) return score_batch(timed.profile, batch, scores, workspace_, timed.options);
      for (const Residues one : batch) score(timed.profile, one, workspace_, timed.options);
    });
    fmt::print("{}\t{}\t{}\t{}\n", timed.label, ours, peer_speed,
               static_cast<double>(workspace_.counts().fallbacks - before) /
                   static_cast<double>(batch.size()));
  }

  const Profile profile;

 private:
  template <class Work>
  double speed(std::span<const std::size_t> chosen, Work work) const {
    std::size_t cells = 0;
    for (const std::size_t n : chosen) cells += profile.length() * sequences_[n].residues.size();
    const auto start = std::chrono::steady_clock::now();
    work();
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    return static_cast<double>(cells) / taken.count();
  }

  std::vector<Sequence> sequences_;
  HmmerPeer peer_;
  std::vector<std::size_t> few_, many_;
  Workspace workspace_;
};

}  // namespace
}  // namespace stripehmm::bench

int main(int argc, char** argv) try {
  using namespace stripehmm::bench;
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  Race race(arguments.at(0), arguments.at(1));
  race.compare_scores();
  std::vector<Case> cases;
  for (std::size_t n = 3; n < arguments.size(); ++n) {
    cases.push_back(parse_case(arguments[n], race.profile));
  }
  for (int round = std::stoi(arguments.at(2)); round > 0; --round) {
    const double peer_speed = race.time_peer();
    for (const Case& timed : cases) race.time(timed, peer_speed);
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
