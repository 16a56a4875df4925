// train and emit.
#include <cmath>

#include "cli/terminal.hpp"

namespace stripehmm::test {
namespace {

// With the example's files, and in.fa: sequences from a small family.
struct Trainee : Terminal {
  Trainee() {
    output("cp " + shell_quote(source_path("docs/examples")) + "/* .");
    write("one.fa", ">a\nMKVLAAGIVGLPNVGKSTLFNALTKAGIEAANYPFCTIEPNTGVVPMPDPRLDQLAEIVK\n");
    output(
        "cat one.fa one.fa | stripehmm train - -o one.hmm && "
        "stripehmm emit one.hmm -n 40 --mode global >in.fa");
  }

  // The last row's log_prob must be the sum of the saved model's.
  void check_saved(const std::string& table, const std::string& score_arguments) const {
    const std::vector<std::string> rows = split(output("stripehmm score " + score_arguments), '\n');
    double sum = 0;
    for (std::size_t n = 1; n < rows.size(); ++n) sum += std::stod(split(rows[n], '\t').at(3));
    const double last = std::stod(split(split(table, '\n').back(), '\t').at(1));
    CHECK(sum == doctest::Approx(last).epsilon(1e-5));  // Rows have five decimals, as files do.
  }
};

TEST_CASE("train prints a row for the start and for each update") {
  const Trainee terminal;
  const std::string train = "stripehmm train fragments.fa -o out --start geometric.profile ";
  const std::string table =
      terminal.output(train + "--no-prior --iterations 2 --schedule conditional");
  check_mentions(table, {"iteration\tlog_prob\n0\t-14.8437", "\n1\t-12.6080", "\n2\t-12.4564"});
  CHECK(split(table, '\n').size() == 4);
  check_mentions(terminal.read("out"), {"Z->(", "W->("});
  terminal.check_saved(table, "out fragments.fa");

  check_mentions(terminal.output(train + "--objective --fix z-loop,swexit,w-loop"),
                 {"log_prob\tobjective\n"});
  check_mentions(terminal.read("out"), {"Z->(Z=0.5,M=0.5)", "W=0.5), I->", "W->(W=0.5,E=0.5)"});
}

TEST_CASE("train with no options writes a calibrated HMMER3 file") {
  const Trainee terminal;
  const Outcome outcome = terminal.run("stripehmm train - -o found.hmm <in.fa");
  CHECK(outcome.err == "");
  check_mentions(terminal.read("found.hmm"), {"NAME  found\n", "ALPH  amino", "NSEQ  40", "SWENTRY",
                                              "SWEXIT", "STATS LOCAL FORWARD"});
  terminal.check_saved(outcome.out, "found.hmm in.fa --mode swentry --hits single");
  terminal.check_saved(terminal.output("stripehmm train in.fa -o shared --format bracket"),
                       "shared in.fa");
}

TEST_CASE("hmmsearch finds every member with a trained profile" *
          doctest::skip(!has_program("hmmsearch"))) {
  const std::string found = Trainee().output(
      "stripehmm train in.fa -o found.hmm >/dev/null && "
      "hmmsearch -E 1e-3 --tblout hits found.hmm in.fa >/dev/null && grep -vc '^#' hits");
  CHECK(found == "40\n");
}

TEST_CASE("train shows progress on a terminal" * doctest::skip(!has_program("script"))) {
  check_mentions(
      Trainee().output("script -qec 'stripehmm train in.fa -o out >/dev/null' /dev/null"),
      {"iteration 1: ", " nodes"});
}

TEST_CASE("a killed run leaves a whole model") {
  const Trainee terminal;
  std::vector<std::string> files = terminal.files();
  // The first row after the start's is printed only once a model is saved.
  terminal.output(
      "mkfifo rows; stripehmm train in.fa -o zz.hmm --start one.hmm --iterations 1000000 >rows &\n"
      "exec 3<rows; grep -m 1 $'^1\\t' <&3; kill -KILL $!; wait; rm rows");
  files.emplace_back("zz.hmm");
  CHECK(terminal.files() == files);
  check_mentions(terminal.read("zz.hmm"), {"STATS LOCAL", "//\n"});
  CHECK(terminal.read("zz.hmm") != terminal.read("one.hmm"));
}

TEST_CASE("train names what it refuses, and leaves no file") {
  const Trainee terminal;
  const std::string train = "stripehmm train in.fa -o out ";
  terminal.refuses(train + "--mode local", {"local"});
  terminal.refuses(train + "--start one.hmm --hits multi", {"multi"});
  terminal.refuses(train + "--mode swentry --exit aggregate", {"aggregate"});
  terminal.refuses(train + "--fix swexit,typo", {"typo", "match-emissions"}, 2);
  terminal.refuses(train + "--start swentry.profile", {"in.fa"});
  terminal.refuses("stripehmm train in.fa", {"-o"}, 2);
  terminal.refuses("stripehmm train in.fa -o in.fa", {"also an input"});
  terminal.refuses("stripehmm train /dev/null -o out", {"/dev/null", "no sequences"});
  terminal.refuses("echo $'>odd\\nAAA' | stripehmm train - -o out --start swentry.profile",
                   {"odd", "cannot emit"});
  terminal.refuses("stripehmm train fragments.fa -o out --start geometric.profile --format hmmer3",
                   {"geometric"});
}

TEST_CASE("a trained profile's name does not start one of HMMER's comments") {
  const Trainee terminal;
  terminal.output("stripehmm train in.fa --iterations 1 -o '#1 fam.hmm'");
  check_mentions(terminal.read("#1 fam.hmm"), {"NAME  _#1_fam\n"});
}

TEST_CASE("absurd counts are refused") {
  const Trainee terminal;
  terminal.refuses("stripehmm train in.fa -o out --iterations 1000001", {"to 1000000"}, 2);
  terminal.refuses("stripehmm emit one.hmm -n 99999999999", {"to 10000000000"}, 2);
  terminal.refuses("stripehmm emit one.hmm --flank-length 1000000000", {"to 100000000"}, 2);
}

TEST_CASE("emit is seeded") {
  const Trainee terminal;
  const std::string emit = "stripehmm emit flanked.profile -n 500 ";
  CHECK(terminal.output(emit + "| grep -c '^>flanked-'") == "500\n");
  CHECK(terminal.output(emit + "--threads 1") == terminal.output(emit + "--threads 3 --seed 42"));
  CHECK(terminal.output(emit) != terminal.output(emit + "--seed 1"));
}

}  // namespace
}  // namespace stripehmm::test
