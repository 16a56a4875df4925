// `search`, `scan` and `merge`, on their own and beside HMMER's programs.
#include <fmt/core.h>

#include <cmath>
#include <sstream>

#include "terminal.hpp"

namespace stripehmm::test {
namespace {

bool cannot_judge() { return no_shared_data() || !has_program("hmmsearch"); }

// Twenty real profiles in lib.hmm, and a thousand proteins in db.fa.
struct RealData : Terminal {
  RealData() {
    output(
        "awk '{ print } /^\\/\\// && ++n == 20 { exit }' <(gzip -dc $SHARED/data/pfam.hmm.gz) "
        ">lib.hmm\n"
        "awk '/^>/ && ++n > 1000 { exit } { print }' <(gzip -dc $SHARED/data/proteins.fa.gz) "
        ">db.fa");
  }

  // What a script prints, less the comments.
  std::string rows(const std::string& script) const { return output(script + " | sed '/^#/d'"); }
};

// The same words, but that a number with a fraction may differ by one in its last digit.
void check_alike(const std::string& ours, const std::string& theirs) {
  std::istringstream our_words(ours), their_words(theirs);
  std::size_t words = 0, differences = 0;
  for (std::string a, b; their_words >> b; ++words) {
    REQUIRE(static_cast<bool>(our_words >> a));
    if (a == b) continue;
    ++differences;
    INFO(a, " is not ", b);
    REQUIRE((a + b).find('.') != std::string::npos);
    CHECK(std::abs(std::stod(a) - std::stod(b)) <= std::max(0.1001, 0.1001 * std::stod(b)));
  }
  CHECK((our_words >> std::ws).eof());
  CHECK(words > 100);
  CHECK(differences <= 1 + words / 200);
}

}  // namespace

TEST_CASE("search refuses, by name, options that it lacks or that exclude each other") {
  const Terminal terminal;
  const auto refuses = [&](const std::string& options, std::initializer_list<std::string> parts) {
    terminal.refuses("stripehmm search " + options + " a.hmm b.fa", parts, 2);
  };
  refuses("--mpi", {"--mpi"});
  refuses("--tformat embl", {"--tformat", "FASTA"});
  refuses("--mode global", {"--mode", "glocal"});
  refuses("-E 0", {"-E", "above 0"});
  refuses("-E 1 -T 5", {"-E", "-T"});
  refuses("--cut_ga --incE 1", {"--cut_ga", "--incE"});
  refuses("--max --F1 0.5", {"--max", "--F1"});
  refuses("--tblout t --domtblout ./t", {"two outputs"});
  refuses("--shard s --tblout t", {"--shard", "merge"});
  refuses("--part 3/2", {"--part", "from 1 to 2"});
  refuses("--part 1/99999999999", {"--part", "10000000"});
  refuses("--threads 99999", {"--threads", "1024"});
  terminal.refuses("stripehmm scan -A x a.hmm b.fa", {"-A"}, 2);
  terminal.refuses("stripehmm merge $SAMPLES/hmmer3/tiny.hmm", {"tiny.hmm", "not a shard"});
}

TEST_CASE("the fuzzer's shards are of today's layout") {
  check_mentions(
      Terminal().output("for f in $SAMPLES/shard/*; do stripehmm merge $f || exit; done"),
      {"== domain 1"});
}

TEST_CASE("search takes options that are cut short, as HMMER does") {
  const Terminal terminal;
  const std::string files = " $SAMPLES/hmmer3/tiny.hmm $SAMPLES/fastq/odd.fq";
  check_mentions(
      terminal.output("stripehmm search --tformat FASTQ --noal --tbl=t --domtbl -" + files),
      {"tlen"});
  check_mentions(terminal.read("t"), {"best 1 domain"});
  terminal.refuses("stripehmm search --cut" + files, {"unknown option --cut"}, 2);
}

TEST_CASE("standard output takes one output, and says [ok] only if all were written") {
  const Terminal terminal;
  const std::string search = "stripehmm search $SAMPLES/hmmer3/tiny.hmm $SAMPLES/fastq/odd.fq ";
  const std::string table = terminal.output(search + "--tsv -");
  CHECK(terminal.output(search + "--tsv /dev/stdout") == table);
  CHECK(terminal.output(search + "--tsv /dev/stdout -o /dev/null") == table);
  terminal.output(search + "--tsv /dev/null -o /dev/null >/dev/null; touch r");
  terminal.refuses(search + "--tsv r -o - >r", {"two outputs"}, 2);
  for (const std::string outputs : {"--tblout /dev/full", "--tblout - -o /dev/full"}) {
    const Outcome full = terminal.run(search + outputs);
    CHECK(full.status == 1);
    CHECK(full.out.find("[ok]") == std::string::npos);
  }
}

TEST_CASE("search and scan handle the odd inputs" * doctest::skip(no_shared_data())) {
  const Terminal terminal;
  for (const std::string command : {"search", "scan"}) {
    const auto table = [&](const std::string& folder, const std::string& files) {
      return terminal.output(
          fmt::format("cd $SHARED/inputs/{}; stripehmm {} --tsv - {}", folder, command, files));
    };
    const std::string clean = table("gzip-two-queries", "two.hmm clean.fa");
    CHECK(split(clean, '\n').size() > 1);
    CHECK(table("gzip-two-queries", "two.hmm clean.fa.gz") == clean);
    CHECK(table("gzip-two-queries", "two.hmm - <clean.fa.gz") == clean);
    CHECK(table("empty-file", "model.hmm empty.fa") == split(clean, '\n')[0] + "\n");
    CHECK(table("no-stats-lines", "no-stats.hmm clean.fa | cut -f1,4,7,8,13-22") ==
          table("no-stats-lines", "model.hmm clean.fa | cut -f1,4,7,8,13-22"));
    CHECK(split(table("very-short-targets", "--max model.hmm short.fa"), '\n').size() > 1);

    const std::string start = "stripehmm " + command + " -o r --tblout t $SHARED/inputs/";
    terminal.refuses(start + "missing-ga-cutoff/{second-lacks-ga.hmm,clean.fa} --cut_ga",
                     {"no GA cutoff"});
    terminal.refuses(start + "truncated-download/{model.hmm,cut.fa.gz}", {"cut.fa.gz"});
    terminal.refuses(start + "digits-in-sequence/{model.hmm,digits.fa}", {"digits.fa", "line"});
    const Outcome skipping =
        terminal.run(start + "digits-in-sequence/{model.hmm,digits.fa} --skip-bad && rm r t");
    CHECK(skipping.status == 0);
    check_mentions(skipping.err, {"skipped"});
  }
}

TEST_CASE("a target may be longer than HMMER allows" * doctest::skip(no_shared_data())) {
  const std::string from = Terminal().output(
      "cd $SHARED/inputs/over-100k\n"
      "{ echo '>long'; head -c 150000 /dev/zero | tr '\\0' X; sed -n '2,/^>/p' clean.fa | grep -v "
      "'>'; } |"
      "stripehmm search --tsv - model.hmm - | cut -f17 | tail -1");
  CHECK(std::stoi(from) > 150000);
}

TEST_CASE("the parts of a file merge into one whole run" * doctest::skip(no_shared_data())) {
  const RealData data;
  data.output(
      "for n in 1 2 3; do stripehmm search --part $n/3 --shard $n.gz lib.hmm db.fa; done\n"
      "stripehmm merge --shard 12 1.gz 2.gz");
  CHECK(data.rows("stripehmm merge 12 3.gz") ==
        data.rows("stripehmm search --cpu 3 lib.hmm db.fa"));
  data.refuses("stripehmm merge 12 ./12", {"twice"}, 2);
  data.refuses("stripehmm merge -o r 12", {"no shard has part 3/3"});
  data.refuses("stripehmm merge -o r 12 2.gz 3.gz", {"repeat part 2/3"});
  data.output("stripehmm search --part 2/2 --shard half lib.hmm db.fa");
  data.refuses("stripehmm merge -o r 1.gz half", {"part 1/2"});
  data.output("stripehmm search -E 1 --part 3/3 --shard other lib.hmm db.fa");
  data.refuses("stripehmm merge 12 other", {"other to 12", "different options"});
}

TEST_CASE("no sequences are merged twice, however they were cut") {
  const Terminal terminal;
  terminal.output(
      "cp $SAMPLES/hmmer3/tiny.hmm .; stripehmm emit -n 50 tiny.hmm >a.fa; gzip -k a.fa\n"
      "sed '/^>/!y/ACGT/CGTA/' a.fa >b.fa; touch none.fa\n"
      "shard() { stripehmm search --shard $1 tiny.hmm \"${@:2}\"; }\n"
      "shard a a.fa; shard again - <a.fa.gz; shard b b.fa; shard none none.fa; cp none none2\n"
      "for n in 1 2; do shard a$n a.fa --part $n/2; cp a$n c$n; shard b$n b.fa --part $n/2; done\n"
      "for n in 1 2 3; do shard t$n a.fa --part $n/3; done; stripehmm merge --shard ab a b");
  const std::string whole = terminal.output("cat a.fa b.fa | stripehmm search --tsv - tiny.hmm -");
  for (const std::string shards : {"a b", "ab none none2", "a1 a2 b1 b2", "t1 t2 t3 b"}) {
    CHECK(terminal.output("stripehmm merge --tsv - " + shards) == whole);
  }
  terminal.output("sed '/^>/s/$/ sample 2/' a.fa | stripehmm search --shard d tiny.hmm -");
  check_mentions(terminal.output("stripehmm merge a d | grep ^Target"), {" 100 "});
  for (const std::string shards : {"a again", "ab again", "a1 a2 c1 c2", "a a1 a2", "a? t?"}) {
    terminal.refuses("stripehmm merge -o r " + shards, {"the shards repeat"});
  }
  for (const std::string input : {"a.fa.gz", "- <a.fa", "missing.fa"}) {
    terminal.refuses("stripehmm search --part 1/2 tiny.hmm " + input, {"plain FASTA"});
  }
}

TEST_CASE("search gives the report and tables of hmmsearch" * doctest::skip(cannot_judge())) {
  const RealData data;
  for (const std::string options :
       {"", "--cut_ga --acc --notextw", "-T 12 --domT 5 --incT 20 --incdomT 15 --nonull2 --noali",
        "--nobias --F1 0.1 --F2 3 --F3 1e-4 -Z 100 --domZ 7 -E 1e-3 --seed 7 --textw 150"}) {
    INFO(options);
    const std::string rest = options +
                             " --tblout t --domtblout d --pfamtblout p -A a lib.hmm db.fa >r\n"
                             "cat r t d p a | grep -v PP_cons";
    check_alike(data.rows("stripehmm search " + rest), data.rows("hmmsearch " + rest));
  }
}

TEST_CASE("scan gives the report and tables of hmmscan, pressed or not" *
          doctest::skip(cannot_judge())) {
  const RealData data;
  data.output("hmmpress lib.hmm");
  for (const std::string options : {"", "--cut_ga"}) {
    const std::string rest =
        options + " --tblout t --domtblout d --pfamtblout p lib.hmm db.fa >r\ncat r t d p";
    check_alike(data.rows("stripehmm scan " + rest), data.rows("hmmscan " + rest));
  }

  // Ten proteins with hits are few enough for the pressed files to be used.
  data.output(
      "awk 'NR == FNR { if (!/^#/ && ++n <= 10) hit[\">\" $3]; next } /^>/ { on = $1 in hit } on' "
      "t db.fa >few.fa");
  const std::string from_text = data.rows("stripehmm scan --cut_ga - few.fa <lib.hmm");
  check_mentions(from_text, {"== domain 1"});
  CHECK(data.rows("stripehmm scan --cut_ga lib.hmm few.fa") == from_text);

  // With no text, the pressed files serve any number of queries.
  data.output("mkdir bare; cp lib.hmm.h3? bare");
  CHECK(data.rows("stripehmm scan --cut_ga bare/lib.hmm few.fa") == from_text);
  CHECK(data.rows("stripehmm scan bare/lib.hmm db.fa") ==
        data.rows("stripehmm scan lib.hmm db.fa"));
  data.output("truncate -s -100 bare/lib.hmm.h3m");
  data.refuses("stripehmm scan bare/lib.hmm few.fa", {"bare/lib.hmm", "damaged"});

  CHECK(data.rows("stripehmm scan --mode swentry lib.hmm few.fa") ==
        data.rows("stripehmm scan --mode swentry - few.fa <lib.hmm"));
}

TEST_CASE("stale pressed files change no result, whatever their times" *
          doctest::skip(cannot_judge())) {
  const RealData data;
  data.output(
      "mv lib.hmm all.hmm; awk '{ print >\"p\" n + 1 } /^\\/\\// { ++n }' all.hmm\n"
      "cat p1 p2 p3 >old.hmm; hmmpress old.hmm; hmmpress p1\n"
      "for n in 1 2 3 4; do hmmemit --seed 1 p$n; done >few.fa; hmmemit --seed 1 p4 >four.fa");
  const auto check_after = [&](const std::string& text, const std::string& queries = "few.fa",
                               const std::string& then = "") {
    INFO(text);
    data.output("{ " + text + "; } >lib.hmm; sleep 0.02\n" +
                "for s in f m; do cp old.hmm.h3$s lib.hmm.h3$s; done; " + then);
    CHECK(data.rows("stripehmm scan lib.hmm " + queries) ==
          data.rows("stripehmm scan - " + queries + " <lib.hmm"));
  };
  check_after("cat p1 p2 p3");
  check_after("cat p1 p2 p3 p4");
  check_after("cat p1 p2");
  check_after("cat p1 p4 p3", "four.fa");
  check_after("sed 's/^NAME  /&new-/; s/^DESC  /&new /' old.hmm");
  check_after("sed 's/^STATS LOCAL MSV .*/STATS LOCAL MSV 9.0 0.7/' old.hmm");
  check_after("sed 's/^STATS LOCAL MSV .*/STATS LOCAL MSV -40.0 0.7/' old.hmm", "four.fa");
  check_after("sed 's/$/\\r/' old.hmm");
  check_after("sed -E '/^ +7 /s/ +/ /g' old.hmm");
  check_after("sed -E 's/^( +[0-9]+ +)([0-9.]+)( +)([0-9.]+)/\\1\\4\\3\\2/' old.hmm");
  check_after("sed -E 's/^( +9 +)([0-9.]+)( +)([0-9.]+)/\\1\\4\\3\\2/' old.hmm");
  check_after("cat $SAMPLES/hmmer3/tiny.hmm", "$SAMPLES/fastq/odd.fq");
  check_after("cat old.hmm", "few.fa", "truncate -s -100 lib.hmm.h3f");
  check_after("cat old.hmm", "few.fa", "truncate -r p1.h3f lib.hmm.h3f");
}

TEST_CASE("Biopython reads the report and both tables" *
          doctest::skip(no_shared_data() ||
                        Scratch().run("python3 -c 'import Bio.SearchIO'").status != 0)) {
  const RealData data;
  data.write("read.py", R"(import sys
from Bio import SearchIO
def read(name, layout):
    return [(q.id, h.id, h) for q in SearchIO.parse(name, layout) for h in q]
def domains(hits):
    return [(q, t, d.bitscore, d.query_range, d.hit_range) for q, t, h in hits for d in h]
report, targets = read("r", "hmmer3-text"), read("t", "hmmer3-tab")
assert [(q, t, h.bitscore) for q, t, h in report] == [(q, t, h.bitscore) for q, t, h in targets]
assert domains(report) == domains(read("d", sys.argv[1] + "3-domtab"))
assert all(d.aln_span >= d.hit_span for _, _, h in report for d in h)
print(len(report))
)");
  for (const std::string command : {"search", "scan"}) {
    data.output(fmt::format("stripehmm {} -o r --tblout t --domtblout d lib.hmm db.fa", command));
    CHECK(std::stoi(data.output("python3 read.py hmm" + command)) > 10);
  }
}

}  // namespace stripehmm::test
