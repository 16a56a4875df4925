// Scores against values that other programs computed.
#include <doctest/doctest.h>

#include <array>
#include <fstream>
#include <map>
#include <numbers>

#include "every_kernel.hpp"
#include "stripehmm/profile_reader.hpp"
#include "stripehmm/reference.hpp"
#include "stripehmm/sequence_reader.hpp"
#include "support/paths.hpp"

namespace stripehmm {
namespace {

using enum Algorithm;

TEST_CASE("the four fragments have their exact probabilities") {
  struct Exact {
    std::string profile;
    std::array<double, 4> all_paths, best_path;
  };
  for (const Exact& exact : {
           Exact{"swentry",
                 {1. / 64, 9. / 64, 5. / 64, 1. / 16},
                 {1. / 64, 1. / 8, 1. / 16, 1. / 32}},
           Exact{"geometric",
                 {1. / 64, 3. / 128, 1. / 32, 1. / 32},
                 {1. / 64, 1. / 64, 1. / 64, 1. / 64}},
           Exact{"flanked",
                 {5.508274444174e-03, 3.859767936e-02, 2.4334527168e-02, 3.662559936e-02},
                 {4.38939648e-03, 2.4192e-02, 8.70912e-03, 9.072e-03}},
       }) {
    const Model model =
        configure(read_profile(test::source_path("docs/examples/" + exact.profile + ".profile")));
    const auto fragments =
        read_sequences(test::source_path("docs/examples/fragments.fa"), Alphabet::dna);
    REQUIRE(fragments.size() == 4);
    for (std::size_t n = 0; n < 4; ++n) {
      INFO(exact.profile, ", fragment ", n);
      for (const Algorithm algorithm : {forward, backward, viterbi}) {
        const double log_prob =
            std::log((algorithm == viterbi ? exact.best_path : exact.all_paths)[n]);
        CHECK(reference::score(model, fragments[n].residues, algorithm).log_prob ==
              doctest::Approx(log_prob).epsilon(1e-11));
        test::for_every_kernel(model, fragments[n].residues, algorithm, 32,
                               [&](const Score& score) {
                                 CHECK(score.log_prob == doctest::Approx(log_prob).epsilon(1e-6));
                               });
      }
    }
  }
}

// The rows of scores.tsv for one profile and one set of options.
struct Rows {
  std::vector<std::string> sequences;
  std::vector<double> forward_bits, viterbi_bits;
};
using Key = std::array<std::string, 6>;  // profile, mode, hits, swentry, swexit, exit

ModeOptions options_of(const Key& key) {
  const std::map<std::string, Mode> modes = {{"local", Mode::local},
                                             {"glocal", Mode::glocal},
                                             {"global", Mode::global},
                                             {"swentry", Mode::swentry}};
  ModeOptions options{modes.at(key[1]), key[2] == "multi" ? Hits::multi : Hits::single};
  if (options.mode != Mode::swentry) return options;
  options.swentry = std::stod(key[3]);
  options.swexit = std::stod(key[4]);
  options.exit = key[5] == "aggregate" ? ExitRule::aggregate : ExitRule::constant;
  return options;
}

std::map<Key, Rows> read_expected_scores() {
  std::ifstream file(test::shared_path("expected/scores.tsv"));
  std::string sequence, forward_bits, viterbi_bits;
  std::getline(file, sequence);
  std::map<Key, Rows> table;
  for (Key key; file >> key[0] >> sequence >> key[1] >> key[2] >> key[3] >> key[4] >> key[5] >>
                forward_bits >> viterbi_bits;) {
    table[key].sequences.push_back(sequence);
    table[key].forward_bits.push_back(std::stod(forward_bits));
    table[key].viterbi_bits.push_back(std::stod(viterbi_bits));
  }
  return table;
}

void check_vector_kernels(const Model& model, std::span<const Residues> targets,
                          Algorithm algorithm, std::span<const double> bits) {
  Workspace workspace;
  std::vector<Score> batch(targets.size());
  for (const Isa isa : supported_isas()) {
    const PreparedProfile profile(model, isa);
    for (const Kernel kernel : {Kernel::automatic, Kernel::log}) {
      score_batch(profile, targets, batch, workspace, {algorithm, kernel});
      for (std::size_t n = 0; n < targets.size(); ++n) {
        INFO("target ", n, " on ", name(isa));
        test::check_bits(batch[n].bits, bits[n]);
        test::check_bits(score(profile, targets[n], workspace, {algorithm, kernel}).bits, bits[n]);
      }
    }
  }
}

TEST_CASE("every row of the table of real profiles" * doctest::skip(test::no_shared_data())) {
  std::size_t row_count = 0;
  for (const auto& entry : read_expected_scores()) {
    const Key& key = entry.first;
    const Rows& rows = entry.second;
    const std::string stem = test::shared_path("expected/" + key[0]);
    const Model model = configure(read_profile(stem + ".hmm"), options_of(key));
    std::map<std::string, std::vector<Code>> by_name;
    for (Sequence& s : read_sequences(stem + ".fa", model.alphabet)) by_name[s.name] = s.residues;
    std::vector<Residues> targets;
    for (const std::string& sequence : rows.sequences) targets.emplace_back(by_name.at(sequence));

    for (const Algorithm algorithm : {forward, backward, viterbi}) {
      INFO(key[0], " ", key[1], " ", key[2], " ", name(algorithm));
      const auto& bits = algorithm == viterbi ? rows.viterbi_bits : rows.forward_bits;
      for (std::size_t n = 0; n < targets.size(); ++n) {
        // The table has five decimals.
        CHECK(std::abs(reference::score(model, targets[n], algorithm).bits - bits[n]) < 1e-5);
      }
      check_vector_kernels(model, targets, algorithm, bits);
    }
    row_count += targets.size();
  }
  CHECK(row_count == 882);
}

TEST_CASE("weak-then-strong on Pkinase, where HMMER's vector Forward gives 285.8 bits" *
          doctest::skip(test::no_shared_data())) {
  const Model model =
      configure(read_profile(test::shared_path("expected/Pkinase.hmm")), {.hits = Hits::single});
  const Sequence target =
      read_sequences(test::shared_path("expected/Pkinase.fa"), Alphabet::amino).at(10);
  REQUIRE(target.name == "weak-then-strong");
  for (const Algorithm algorithm : {forward, backward}) {
    test::for_every_kernel(model, target.residues, algorithm, 32,
                           [](const Score& score) { CHECK(std::abs(score.bits - 392.7) < 0.05); });
  }
}

}  // namespace
}  // namespace stripehmm
