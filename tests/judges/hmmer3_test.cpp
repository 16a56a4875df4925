// HMMER3's programs as judges of local scores and of the files that we write.
#include <doctest/doctest.h>

#include <cmath>

#include "judges/judge.hpp"
#include "stripehmm/profile_reader.hpp"
#include "stripehmm/profile_writer.hpp"

namespace stripehmm::test {
namespace {

struct Hit {
  double bits = 0;
  /// The score of its domains together, which hmmsearch reports instead where it is the greater.
  double domain_sum = 0;
  int domains = 0;
};

std::map<std::string, Hit> hmmsearch(const Scratch& scratch, const std::string& profiles) {
  const std::string table =
      run_on_data(scratch,
                  "hmmsearch --cpu 0 --max --nonull2 -T -999 --domT -999 --noali -o log "
                  "--domtblout table " +
                      profiles + " in.fa && grep -v '^#' table");
  std::map<std::string, Hit> hits;
  for (const std::string& line : split(table, '\n')) {
    const std::vector<std::string> words = words_of(line);
    Hit& hit = hits[words.at(3) + " " + words.at(0)];
    hit.bits = std::stod(words.at(7));
    // A domain's bits are its own odds, plus flanks for the rest of the target, less the null.
    const double length = std::stod(words.at(2));
    const double flank = std::log2(length / (length + 3));
    const double null = length * std::log2(length / (length + 1)) - std::log2(length + 1);
    const double envelope = std::stod(words.at(20)) - std::stod(words.at(19)) + 1;
    const double bits = std::stod(words.at(13));
    if (bits + null - (length - envelope) * flank <= 0) continue;
    hit.domain_sum += hit.domains++ == 0 ? bits : bits + null - length * flank;
  }
  return hits;
}

void compare(const Scratch& scratch, const std::string& profiles, std::size_t at_least) {
  const std::map<std::string, double> ours =
      our_bits(scratch.path(profiles), scratch.path("in.fa"));
  std::size_t agreed = 0;
  for (const auto& pair : hmmsearch(scratch, profiles)) {
    const Hit& hit = pair.second;
    const double bits = ours.at(pair.first);
    const bool same = std::abs(hit.bits - bits) <= printed_precision;
    const bool summed =
        hit.bits > bits && hit.domains > 0 &&
        std::abs(hit.bits - hit.domain_sum) <= printed_precision * (hit.domains + 1);
    CHECK_MESSAGE((same || summed), pair.first, ": ", bits, " here, ", hit.bits, " in HMMER");
    agreed += same ? 1 : 0;
  }
  CHECK(agreed >= at_least);
}

TEST_SUITE("HMMER3" * doctest::skip(cannot_judge("hmmsearch"))) {
  TEST_CASE("local scores of proteins are hmmsearch's, from every version of its format") {
    const Scratch scratch;
    run_on_data(scratch, "(" + members_of("fn3") + "; " + members_of("RRM_1") + "; " +
                             members_of("Caudal_act") + "; " + proteins(60, 900) + ") >in.fa");
    for (const char* file :
         {"old-formats/pfam.3a.hmm", "old-formats/pfam.3b.hmm", "old-formats/RRM_1.3e.hmm",
          "old-formats/Caudal_act.3e.hmm", "hmmer2/rrm.ls.hmm"}) {
      INFO(file);
      // HMMER3 reads a HMMER2 file in local mode, which is not that file's own.
      const bool hmmer2 = std::string_view(file).starts_with("hmmer2");
      run_on_data(scratch,
                  std::string(hmmer2 ? "hmmconvert" : "cat") + " $DATA/" + file + " >in.hmm");
      compare(scratch, "in.hmm", 100);
    }
    run_on_data(scratch,
                "awk '1; /^\\/\\// && ++n == 12 { exit }' <(gzip -dc $DATA/pfam.hmm.gz) >in.hmm");
    compare(scratch, "in.hmm", 1000);
  }

  TEST_CASE("local scores of DNA are hmmsearch's") {
    const Scratch scratch;
    run_on_data(scratch,
                "cp $DATA/dna/MADE1-copies.fa in.fa; cp $DATA/dna/*.hmm $DATA/old-formats/PSE* .");
    for (const char* file : {"MADE1.hmm", "Arthur1A.hmm", "PSE.3c.hmm"}) compare(scratch, file, 30);
  }

  TEST_CASE("convert writes the nodes that hmmconvert does") {
    const Scratch scratch;
    for (const char* file : {"old-formats/pfam.3a.hmm", "old-formats/SNORD96.3d.hmm",
                             "hmmer2/fn3.ls.hmm", "hmmer2/Condensation.fs.hmm"}) {
      std::string ours;
      for (const Profile& profile : read_profiles(shared_path("data/") + file)) {
        ours += format_profile(convert(profile, ProfileFormat::hmmer3), ProfileFormat::hmmer3);
      }
      scratch.write("ours.hmm", ours);
      const auto read_by_hmmer = [&](const std::string& path) {
        return read_profiles(Source::from_text(run_on_data(scratch, "hmmconvert " + path)));
      };
      const std::vector<Profile> expected = read_by_hmmer(std::string("$DATA/") + file);
      const std::vector<Profile> actual = read_by_hmmer("ours.hmm");
      REQUIRE(actual.size() == expected.size());
      double worst = 0;
      for (std::size_t n = 0; n < actual.size(); ++n) {
        CHECK(actual[n].annotation.consensus == expected[n].annotation.consensus);
        for (std::size_t k = 0; k <= actual[n].length(); ++k) {
          const Transitions &a = actual[n].transitions[k], &b = expected[n].transitions.at(k);
          worst = std::max({worst, std::abs(a.mm - b.mm), std::abs(a.md - b.md),
                            std::abs(a.ii - b.ii), std::abs(a.dd - b.dd)});
          for (std::size_t letter = 0; letter < actual[n].match.columns(); ++letter) {
            worst = std::max(worst,
                             std::abs(actual[n].match[k][letter] - expected[n].match[k][letter]));
          }
        }
      }
      CHECK_MESSAGE(worst < 2e-5, file);  // The fifth decimal may round the other way.
    }
  }
}

}  // namespace
}  // namespace stripehmm::test
