#include "stripehmm/profile_reader.hpp"

#include <doctest/doctest.h>

#include <cmath>

#include "io/samples.hpp"
#include "stripehmm/limits.hpp"
#include "support/messages.hpp"

namespace stripehmm::test {
namespace {

std::vector<Profile> read(const std::string& text) {
  return read_profiles(Source::from_text(text, "dir/my model.txt"));
}

doctest::Approx near(double value) { return doctest::Approx(value).epsilon(1e-3); }

const std::vector<std::string> all_samples = {"hmmer3/tiny.hmm", "bracket/flanked.profile",
                                              "hmmer3/old.hmm", "hmmer2/tiny.hmm",
                                              "bracket/geometric.profile"};

TEST_CASE("HMMER3/f is read, and not renormalised") {
  const Profile profile = read(sample("hmmer3/tiny.hmm")).at(0);
  CHECK(profile.name == "tiny");
  CHECK(profile.alphabet == Alphabet::dna);
  REQUIRE(profile.length() == 3);
  CHECK(profile.match[1][0] == doctest::Approx(std::exp(-0.35667)).epsilon(1e-15));
  CHECK(profile.match[2][0] == 0);
  CHECK(profile.match[2][1] == 1);
  CHECK(profile.insert[1][0] == near(0.25));
  CHECK(profile.insert[2][0] == near(0.4));
  CHECK(profile.transitions[0].md == near(0.1));
  CHECK(profile.transitions[2].dd == near(0.4));
  CHECK(profile.swentry == 0.25);
  CHECK(profile.swexit == 0.75);
  CHECK(profile.calibration == Calibration{{-6, 0.7}, {-7, 0.7}, {-3, 0.7}});
  const Annotation& notes = profile.annotation;
  CHECK(notes.description == "An invented profile");
  CHECK(notes.commands == std::vector<std::string>{"written for tests"});
  CHECK(notes.gathering == Cutoff{5, 5});
  CHECK(notes.consensus == "aCg");
  CHECK(notes.reference == "xx.");
  CHECK(notes.structure.empty());
  CHECK(notes.map == std::vector<std::uint64_t>{1, 2, 5});
}

TEST_CASE("a HMMER3 value means the same however it is spelled") {
  const std::string text = sample("hmmer3/tiny.hmm");
  const double expected = std::exp(-2.30259);
  for (const char* spelling : {"2.30259", "2.302590", "02.30259", "230.259e-2", "2.30259e0"}) {
    const double value = read(replaced(text, "2.30259", spelling)).at(0).match[1][3];
    CHECK(std::abs(value - expected) < 1e-15 * expected);
  }
}

TEST_CASE("HMMER3/a shares its statistics, and one cutoff serves for both") {
  const Profile profile = read(replaced(sample("hmmer3/old.hmm"), "LENG", "GA 9.5;\nLENG")).at(0);
  CHECK(profile.alphabet == Alphabet::rna);
  CHECK(profile.calibration == Calibration{{-8, 0.7}, {-8, 0.7}, {-4, 0.7}});
  CHECK(profile.annotation.gathering == Cutoff{9.5, 9.5});
  const std::string line = "GA 9.5 8.0;\nLENG";
  CHECK(read(replaced(sample("hmmer3/old.hmm"), "LENG", line)).at(0) == profile);
  CHECK(read(replaced(sample("hmmer2/tiny.hmm"), "LENG", line)).at(0).annotation.gathering ==
        Cutoff{9.5, 8});
}

TEST_CASE("HMMER2 is decoded as HMMER2 does and as HMMER3 does") {
  const Profile profile = read(sample("hmmer2/tiny.hmm")).at(0);
  const auto& own = std::get<Hmmer2Parameters>(profile.own);
  CHECK(own.background == std::vector{0.5, 0.25, 0.125, 0.125});
  CHECK(profile.match[1][0] == 0.5);
  CHECK(own.insert[1][0] == 0.25);
  CHECK(own.null_loop == near(0.875));
  CHECK(own.flanks.nn == near(0.75));
  CHECK(own.transitions[0].mm == near(0.5));
  CHECK(own.transitions[0].md == near(0.25));
  CHECK(own.entry[2] == near(0.25));
  CHECK(own.transitions[1].mm == 0.5);
  CHECK(own.exit == std::vector{0.0, 0.25, 0.0});
  CHECK(profile.transitions[0].mm == near(0.75));
  CHECK(profile.transitions[1].mm == near(2.0 / 3));
}

TEST_CASE("a bracket profile is read, renormalised and named after its file") {
  const std::string text = sample("bracket/geometric.profile");
  const Profile profile = read(replaced(text, "(Z=0.5,M=0.5)", "( M = 0.603, z=0.402 )")).at(0);
  const auto& own = std::get<BracketParameters>(profile.own);
  CHECK(profile.name == "my_model");
  CHECK(profile.length() == 5);
  CHECK(own.zz.value_or(0) == doctest::Approx(0.4));
  CHECK(own.mw == 0.5);
  CHECK(profile.match[2][3] == 1);
  CHECK(read(replaced(text, "E=0.5) ]", "E=0.5) ] # NAME given")).at(0).name == "given");
}

TEST_CASE("profiles read the same however they were saved or joined") {
  std::string joined, glued, marked;
  std::vector<Profile> each;
  for (const std::string& name : all_samples) {
    const std::string text = sample(name);
    joined += text;
    glued += text.substr(0, text.size() - 1);
    marked += "\xef\xbb\xbf" + text;
    each.push_back(read(text).at(0));
    CHECK_NOTHROW(validate(each.back()));
  }
  CHECK(read(glued) == each);
  CHECK(read(marked) == each);
  for (const auto& form : saved_forms(joined)) {
    INFO(form.first);
    CHECK(read(form.second) == each);
  }
  const std::string bracket = sample("bracket/flanked.profile");
  CHECK(read(bracket + bracket) == std::vector{each[1], each[1]});
  const std::string named = replaced(bracket, "T=0.9) ]", "T=0.9) ] # NAME a->b");
  CHECK(read(bracket + "# a note\n" + named).at(1).name == "a->b");
  check_refuses([&] { read_profile(Source::from_text(joined)); }, {"line 40", "only one"});
}

TEST_CASE("a description may hold what ends a record") {
  const std::string text = replaced(sample("hmmer3/tiny.hmm"), "An invented", "// a\tb # c //");
  CHECK(read(text).at(0).annotation.description == "// a b # c // profile");
}

TEST_CASE("a HMMER file cut anywhere is refused") {
  for (const char* name : {"hmmer3/tiny.hmm", "hmmer2/tiny.hmm"}) {
    const std::string text = sample(name);
    for (std::size_t size = 1; size < text.size() - 1; ++size) {
      check_refuses([&] { read(text + text.substr(0, size)); }, {"my model.txt: line "});
    }
  }
}

TEST_CASE("bad profiles are refused by file, line, record and cause") {
  std::string text;
  const auto refuses = [&](const char* from, const char* to,
                           std::initializer_list<std::string> parts) {
    check_refuses([&] { read(replaced(text, from, to)); }, parts);
  };
  text = sample("hmmer3/tiny.hmm");
  refuses("ALPH  DNA\n", "", {"my model.txt: line 24", "\"tiny\"", "no ALPH"});
  refuses("NAME  tiny\n", "", {"no NAME"});
  refuses("HMM    ", "#", {"line 26", "HMM line"});
  refuses("NSEQ", "\x18//x", {"HMM line"});  // Written again, it would end the profile.
  refuses("HMMER3/f", "HMMER3/g", {"line 1", "HMMER3/g"});
  refuses("ALPH  DNA", "ALPH  coins", {"line 7", "coins"});
  refuses("ALPH  DNA", "ALPH  amino", {"line 27", "end of the line"});
  refuses("LENG  3", "LENG  4", {"line 39", "node 4 of the 4"});
  refuses("LENG  3", "LENG  2", {"line 36", "after the 2 nodes"});
  refuses("LENG  3", "LENG  4000000000", {"line 5", "100000"});
  refuses("LENG  3", "LENG  -3", {"line 5", "-3"});
  refuses("NSEQ", replaced(std::string(max_header_lines, 'x'), "x", "x\n").c_str(), {"limit"});
  refuses("STATS LOCAL MSV", "#", {"all three"});
  refuses("SWENTRY 0.25", "SWENTRY 2", {"line 20", "probability"});
  refuses("1   0.35667", "1   0,35667", {"line 30", "0,35667"});
  refuses("1   0.35667", "1   nan", {"line 30", "nan"});
  refuses("1   0.35667", "1   -0.35667", {"line 30", "-0.35667"});
  refuses("1   0.35667", "1   1.35667", {"line 30", "match emissions of node 1"});
  refuses("0.51083", "1.51083", {"line 32", "delete transitions of node 1"});
  refuses("//\n", "//\nrubbish\n", {"line 40", "rubbish"});

  text = sample("hmmer2/tiny.hmm");
  refuses("NULE", "#", {"\"two\"", "NULE"});
  refuses("XT", "#", {"XT"});
  refuses("*   2000", "*   99999999", {"line 19", "99999999"});

  text = sample("bracket/flanked.profile");
  refuses("M=0.6,I=0.1", "M=0.7,I=0.1", {"line 1", "\"my_model\"", "M-> sums to 1.1"});
  refuses("G=0.1,T=0.8", "G=0.1,U=0.8", {"line 3", "no value for T"});
  refuses("G=0.1,T=0.8) ]", "G=0.1,T=0.8", {"line 3", "expected"});
  refuses(", C->(C=0.1,T=0.9)", "", {"line 1", "no C-> group"});
  refuses("C->(", "Q->(", {"Q->"});
  refuses("[ M->", "[ M:(A=9,C=0,G=0,T=0), M->", {"line 1", "alignment profile"});
  check_refuses([&] { read(text.substr(0, text.find('\n'))); }, {"no nodes"});
  check_refuses([] { read(""); }, {"no profile"});
  check_refuses([] { read(">a\nACGT\n"); }, {"line 1", "FASTA"});
}

TEST_CASE("real profile files have their known sizes" * doctest::skip(no_shared_data())) {
  const std::vector<std::pair<std::string, std::size_t>> known = {
      {"pfam.hmm.gz", 69'609},
      {"dna/MADE1.hmm", 80},
      {"dna/Arthur1A.hmm", 177},
      {"dna/rrna.hmm.gz", 1533 + 119},
      {"hmmer2/rrm.ls.hmm", 77},
      {"hmmer2/fn3.ls.hmm", 84},
      {"hmmer2/Condensation.fs.hmm", 324},
      {"hmmer2/Caudal_act.sw.hmm", 187},
      {"old-formats/pfam.3a.hmm", 53 + 56 + 84},
      {"old-formats/pfam.3b.hmm", 40 + 236 + 97},
      {"old-formats/pfam-b-long.3b.hmm.gz", 1001 + 1509 + 2050 + 2405},
      {"old-formats/PSE.3c.hmm", 17},
      {"old-formats/SNORD96.3d.hmm", 96},
      {"old-formats/RRM_1.3e.hmm", 71},
      {"old-formats/Caudal_act.3e.hmm", 143},
      {"galosh/dna-100.prof", 100}};
  for (const auto& file : known) {
    INFO(file.first);
    std::size_t nodes = 0;
    for (const Profile& profile : read_profiles(shared_path("data/" + file.first))) {
      validate(profile);
      nodes += profile.length();
    }
    CHECK(nodes == file.second);
  }
  check_refuses([] { read_profiles(shared_path("data/galosh/dna-alignment.profile")); },
                {"line 3", "alignment profile"});
}

}  // namespace
}  // namespace stripehmm::test
