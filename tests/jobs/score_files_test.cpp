#include "stripehmm/score_files.hpp"

#include <doctest/doctest.h>
#include <fmt/core.h>

#include <cmath>
#include <map>
#include <random>

#include "io/samples.hpp"
#include "stripehmm/check_files.hpp"
#include "stripehmm/profile_reader.hpp"
#include "stripehmm/reference.hpp"
#include "support/messages.hpp"

namespace stripehmm::test {
namespace {

// Records s0, s1 and so on, of two lines each.
std::string random_fasta(std::size_t count) {
  std::mt19937 random(1);
  std::string text;
  for (std::size_t n = 0; n < count; ++n) {
    text += fmt::format(">s{}\n", n);
    for (std::size_t length = 1 + random() % 40; length > 0; --length) text += "ACGT"[random() % 4];
    text += '\n';
  }
  return text;
}

std::string library() {
  return sample("hmmer3/tiny.hmm") + sample("hmmer2/tiny.hmm") + sample("hmmer3/old.hmm") +
         sample("bracket/flanked.profile");
}

ScoreFilesOptions small_windows(std::size_t threads) {
  return {.sequences = {.block_bytes = 300}, .threads = threads, .window_bytes = 1000};
}

std::string table(const Source& profiles, const Source& sequences,
                  const ScoreFilesOptions& options) {
  std::string text;
  write_score_table(profiles, sequences, options, [&](std::string_view part) { text += part; });
  return text;
}

TEST_CASE("each profile meets each sequence once, in order, across windows") {
  const Source sequences = Source::from_text(random_fasta(200));
  const std::vector<Sequence> all = read_sequences(sequences, Alphabet::dna);
  for (const std::string& text : {library(), sample("hmmer3/tiny.hmm")}) {
    const Source profiles = Source::from_text(text);
    std::map<std::string, Model, std::less<>> models;
    for (const Profile& profile : read_profiles(profiles))
      models[profile.name] = configure(profile);
    std::map<std::string, std::size_t> seen;
    score_files(profiles, sequences, small_windows(3), [&](std::string_view name, auto rows) {
      for (const ScoreRow& row : rows) {
        const Sequence& sequence = all.at(seen[std::string(name)]++);
        const double bits = reference::score(models.find(name)->second, sequence.residues).bits;
        CHECK(row.sequence == sequence.name);
        CHECK((row.score.bits == bits || std::abs(row.score.bits - bits) < 0.002));
      }
    });
    CHECK(seen.size() == models.size());
    for (const auto& count : seen) CHECK(count.second == all.size());
  }
}

TEST_CASE("the table depends neither on the threads nor on where the profiles come from") {
  const Scratch scratch;
  const Source file = scratch.write("text", library());
  const Source sequences = Source::from_text(random_fasta(200));
  const std::string expected = table(Source::from_text(library()), sequences, small_windows(1));
  for (const std::size_t threads : {1, 2, 7}) {
    CHECK((table(file, sequences, small_windows(threads)) == expected));
  }
  scratch.run("mkdir pipe; mkfifo pipe/text; (timeout 20 cp text pipe/text &)");
  CHECK((table(scratch.path("pipe/text"), sequences, small_windows(2)) == expected));
}

TEST_CASE("faults and skipped records come in order, once each") {
  const Source profiles = Source::from_text(library());
  const Source sequences = Source::from_text(
      replaced(replaced(random_fasta(200), ">s70\n", ">s70\n7"), ">s85\n", ">s85\n8"));
  ScoreFilesOptions options = small_windows(4);
  for (int n = 0; n < 20; ++n) {
    check_refuses([&] { table(profiles, sequences, options); }, {"line 142", "\"s70\""});
  }
  std::vector<std::string> skipped;
  options.sequences.on_bad_record = [&](const std::string& text) { skipped.push_back(text); };
  CHECK(split(table(profiles, sequences, options), '\n').size() == 1 + 4 * 198);
  REQUIRE(skipped.size() == 2);
  check_mentions(skipped[1], {"\"s85\""});
}

TEST_CASE("an exception from the sink ends the job") {
  int calls = 0;
  const auto stop = [&](std::string_view, std::span<const ScoreRow>) {
    if (++calls == 3) throw Error("stopped");
  };
  const Source profiles = Source::from_text(library());
  const Source sequences = Source::from_text(random_fasta(200));
  check_refuses([&] { score_files(profiles, sequences, small_windows(3), stop); }, {"stopped"});
  CHECK(calls == 3);
  check_refuses([&] { score_files(profiles, sequences, small_windows(0), stop); }, {"threads"});
}

TEST_CASE("the check of files catches a kernel that is wrong on one sequence") {
  const auto faulty = [](const Model& model, std::span<const Residues> all,
                         std::span<Score> scores) {
    for (std::size_t n = 0; n < all.size(); ++n) {
      scores[n] = reference::score(model, all[n]);
      if (all[n].size() == 50) scores[n].bits += 0.01;
    }
  };
  const std::vector<CheckedKernel> kernels = {{"mine", Algorithm::forward, faulty}};
  const auto run = [&](const std::string& fasta) {
    return check_files(Source::from_text(sample("hmmer3/tiny.hmm")), Source::from_text(fasta),
                       {.block_bytes = 200}, {.kernels = kernels, .threads = 2});
  };
  const CheckReport sound = run(random_fasta(40));
  CHECK(sound.passed());
  CHECK(sound.results().at(0).comparisons == 40);
  const CheckReport caught = run(random_fasta(20) + ">trap\n" + std::string(50, 'C') + "\n");
  CHECK_FALSE(caught.passed());
  check_mentions(format_report(caught), {"mine\t", "\ttiny\ttrap\tFAILED\n"});
}

TEST_CASE("profiles and sequences in memory get the reference's scores, in order") {
  std::vector<PreparedProfile> profiles;
  for (const Profile& profile : read_profiles(Source::from_text(library()))) {
    profiles.emplace_back(profile);
  }
  const auto sequences = read_sequences(Source::from_text(random_fasta(100)), Alphabet::dna);
  SequenceReader reader(sequences, Alphabet::dna, 1000);
  std::vector<std::size_t> done(profiles.size());
  score_sequences(
      profiles, reader, {.threads = 3}, [&](std::size_t n, std::span<const ScoreRow> rows) {
        for (const ScoreRow& row : rows) {
          const Sequence& sequence = sequences.at(done[n]++);
          const double expected = reference::score(profiles[n].model(), sequence.residues).bits;
          CHECK(row.sequence == sequence.name);
          CHECK((row.score.bits == expected ||
                 std::abs(row.score.bits - expected) <= allowed_error_bits(expected)));
        }
      });
  CHECK(done == std::vector(profiles.size(), sequences.size()));
}

}  // namespace
}  // namespace stripehmm::test
