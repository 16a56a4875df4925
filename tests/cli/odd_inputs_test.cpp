// Files that have broken other tools, through `score`. Bit scores are those of HMMER 3.3.2.
#include <cmath>

#include "cli/terminal.hpp"

namespace stripehmm::test {
namespace {

const std::vector<double> clean_bits = {145.8, 127.5, 1.7, 1.4};

class Folder : public Terminal {
 public:
  explicit Folder(const std::string& name) : enter_("cd $SHARED/inputs/" + name + " && ") {}

  std::string script(const std::string& text) const { return output(enter_ + text); }
  std::string score(const std::string& arguments) const {
    return script("stripehmm score " + arguments);
  }
  std::string clean() const { return score("model.hmm clean.fa"); }
  void refuses(const std::string& arguments, std::initializer_list<std::string> parts) const {
    Terminal::refuses(enter_ + "stripehmm score " + arguments + " -o " + path("out"), parts);
  }

 private:
  std::string enter_;
};

std::vector<std::string> column(const std::string& table, std::size_t index) {
  std::vector<std::string> values;
  for (const std::string& row : split(table.substr(table.find('\n') + 1), '\n')) {
    values.push_back(split(row, '\t').at(index));
  }
  return values;
}

// HMMER prints one decimal.
void check_bits(const std::string& table, const std::vector<double>& expected) {
  const std::vector<std::string> bits = column(table, 4);
  REQUIRE(bits.size() == expected.size());
  for (std::size_t n = 0; n < bits.size(); ++n) {
    CHECK_MESSAGE(std::abs(std::stod(bits[n]) - expected[n]) < 0.052, bits[n], " for ",
                  expected[n]);
  }
}

using Words = std::vector<std::string>;

TEST_SUITE("odd inputs" * doctest::skip(no_shared_data())) {
  TEST_CASE("alphabet-guess") {
    const Folder folder("alphabet-guess");
    CHECK(folder.score("model.hmm as-rna.fa") == folder.clean());
    CHECK(folder.score("model.hmm repeat-first.fa | sort") ==
          folder.score("model.hmm clean.fa | sort"));
    for (const char* file : {"clean.fa", "as-rna.fa", "repeat-first.fa"}) {
      folder.refuses(std::string("protein.hmm ") + file, {file, "line 1", "--force-alphabet"});
    }
    CHECK(column(folder.score("protein.hmm clean.fa --force-alphabet"), 1) == Words{"d1", "tel"});
    folder.refuses("<(cat model.hmm protein.hmm) clean.fa", {"\"famA\"", "alphabet is amino"});
    folder.refuses("protein.hmm ../crlf-bom/clean.fa --strand both", {"no reverse strand"});
  }

  TEST_CASE("crlf-bom") {
    const Folder folder("crlf-bom");
    check_bits(folder.clean(), clean_bits);
    for (const char* files : {"model.hmm bom.fa", "model.hmm cr-only.fa", "model.hmm crlf.fa",
                              "model.hmm glued.fa", "bom.hmm clean.fa", "crlf.hmm clean.fa"}) {
      CHECK(folder.score(files) == folder.clean());
    }
  }

  TEST_CASE("dash-in-sequence") {
    const Folder folder("dash-in-sequence");
    CHECK(folder.score("model.hmm dash.fa") == folder.clean());
    CHECK(folder.score("model.hmm <(tr - . <dash.fa) --dots gap") == folder.clean());
    folder.refuses("model.hmm <(tr - . <dash.fa)", {"line 5", "\"s2\"", "--dots"});
  }

  TEST_CASE("digits-in-sequence") {
    const Folder folder("digits-in-sequence");
    folder.refuses("model.hmm digits.fa", {"digits.fa: line 8", "\"chainQ\"", "amino alphabet"});
    CHECK(folder.score("model.hmm digits.fa --skip-bad") == folder.clean());
    check_mentions(folder.score("model.hmm digits.fa --skip-bad 2>&1"), {"skipped", "\"chainQ\""});
  }

  TEST_CASE("duplicate-names") {
    const Folder folder("duplicate-names");
    const std::string table = folder.score("model.hmm dup-seq.fa");
    CHECK(column(table, 1) == Words{"s1", "s1", "s3", "s4"});
    check_bits(table, clean_bits);
    CHECK(column(folder.score("dup-model.hmm clean.fa"), 0) == Words(8, "famA"));
  }

  TEST_CASE("empty-file") {
    const Folder folder("empty-file");
    CHECK(folder.score("model.hmm empty.fa") == "profile\tsequence\tlength\tlog_prob\tbits\n");
    folder.refuses("../truncated-download/cut-mid-model.hmm empty.fa", {"truncated"});
  }

  TEST_CASE("gzip-two-queries") {
    const Folder folder("gzip-two-queries");
    const std::string plain = folder.score("two.hmm clean.fa");
    CHECK(column(plain, 0) ==
          Words{"famA", "famA", "famA", "famA", "famB", "famB", "famB", "famB"});
    CHECK(folder.score("two.hmm clean.fa.gz") == plain);
    CHECK(folder.script("cat clean.fa.gz | stripehmm score two.hmm -") == plain);
    CHECK(folder.script("gzip <two.hmm | stripehmm score - clean.fa") == plain);
  }

  TEST_CASE("missing-ga-cutoff and no-stats-lines do not matter to score") {
    const Folder folder("missing-ga-cutoff");
    CHECK(folder.score("second-lacks-ga.hmm clean.fa") == folder.score("clean.hmm clean.fa"));
    check_bits(Folder("no-stats-lines").score("no-stats.hmm clean.fa"), clean_bits);
  }

  TEST_CASE("missing-header-line") {
    const Folder folder("missing-header-line");
    folder.refuses("no-alph.hmm clean.fa", {"no-alph.hmm: line 16", "\"famA\"", "ALPH"});
    folder.refuses("no-hmm-line.hmm clean.fa",
                   {"no-hmm-line.hmm: line 17", "\"famA\"", "HMM line"});
    CHECK(folder.score("no-date.hmm clean.fa") == folder.clean());
    CHECK(folder.score("blank-desc.hmm clean.fa") == folder.clean());
  }

  TEST_CASE("over-100k") {
    const Folder folder("over-100k");
    const std::string files =
        "model.hmm <(echo '>long'; for n in {1..2000}; do echo NQCQHKWGFGTIGHYDDYSKGHFYHWLHADTQCTNM"
        "LSDAQSFKIGWNCGNWYANTRTDE; done; sed -n 2,3p clean.fa)";
    const std::string table = folder.score(files);
    CHECK(column(table, 2) == Words{"120082"});
    const double exact = std::stod(column(folder.score(files + " --kernel reference"), 4).at(0));
    CHECK(exact > 100);
    CHECK(std::abs(std::stod(column(table, 4).at(0)) - exact) < 0.002);
  }

  TEST_CASE("rare-letters") {
    const Folder folder("rare-letters");
    CHECK(folder.score("model.hmm lower.fa") == folder.clean());
    check_bits(folder.score("model.hmm rare.fa"), {145.8, 108.4, 1.7, 1.4});
  }

  TEST_CASE("stop-codon-star") {
    const Folder folder("stop-codon-star");
    check_bits(folder.score("model.hmm internal.fa"), {145.8, 106.6, 1.7, 1.4});
    check_bits(folder.score("model.hmm internal-as-x.fa"), {145.8, 121.1, 1.7, 1.4});
    check_bits(folder.score("model.hmm terminal.fa"), {145.8, 127.4, 1.6, 1.4});
    CHECK(folder.score("model.hmm <(tr '*' . <terminal.fa)") ==
          folder.score("model.hmm terminal.fa"));
    CHECK(folder.score("model.hmm terminal.fa --mode global") ==
          folder.score("model.hmm clean.fa --mode global"));
  }

  TEST_CASE("truncated-download") {
    const Folder folder("truncated-download");
    folder.refuses("cut-in-header.hmm clean.fa", {"header.hmm: line 212", "\"famB\"", "truncated"});
    folder.refuses("cut-mid-model.hmm clean.fa", {"model.hmm: line 287", "\"famB\"", "truncated"});
    folder.refuses("no-terminator.hmm clean.fa", {"ator.hmm: line 201", "\"famA\"", "truncated"});
    folder.refuses("model.hmm cut.fa.gz", {"cut.fa.gz: line", "sequence \"t", "truncated"});
  }

  TEST_CASE("unnormalised-model") {
    const Folder folder("unnormalised-model");
    folder.refuses("far-off.hmm clean.fa", {"far-off.hmm: line 24", "\"famA\"", "node 1"});
    check_bits(folder.score("slightly-off.hmm clean.fa"), {145.7, 127.3, 1.7, 1.4});
    CHECK(folder.score("last-node-md.hmm clean.fa") == folder.clean());
  }

  TEST_CASE("very-short-targets") {
    const std::string table =
        Folder("very-short-targets").score("model.hmm <(echo '>none'; cat short.fa)");
    CHECK(column(table, 1) == Words{"none", "len1", "len2", "s1", "s4"});
    CHECK(column(table, 2) == Words{"0", "1", "2", "82", "70"});
    CHECK(column(table, 4).at(0) == "-inf");
  }
}

}  // namespace
}  // namespace stripehmm::test
