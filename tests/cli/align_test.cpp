// align, decode and counts.
#include <algorithm>

#include "cli/terminal.hpp"
#include "judges/judge.hpp"

namespace stripehmm::test {
namespace {

const std::string swentry = " $SAMPLES/bracket/swentry.profile in.fa ";
const std::string flanked = " $SAMPLES/bracket/flanked.profile in.fa ";

TEST_CASE("align keeps every record, and names those that the profile cannot emit") {
  const Terminal terminal;
  terminal.write("in.fa", ">whole\nGTGGG\n>start\nGT*\n>no\nAA\n>empty\n");
  const Outcome outcome = terminal.run("stripehmm align --format afa" + swentry);
  CHECK(outcome.status == 0);
  CHECK(outcome.out == ">whole\n..GTGGG.\n>start\n..GT---*\n>no\naa-----.\n>empty\n..-----.\n");
  CHECK(split(outcome.err, '\n').size() == 1);
  check_mentions(outcome.err, {"sequence no,"});
}

TEST_CASE("with multiple hits, align gives each a row") {
  const Terminal terminal;
  terminal.write("in.fa", ">two\nGTGGGGTGGG\n");
  CHECK(terminal.output("stripehmm align --format a3m --hits multi --path viterbi" + swentry) ==
        ">two/1-5\nGTGGG\n>two/6-10\nGTGGG\n");
}

TEST_CASE("decode's tables") {
  const Terminal terminal;
  terminal.write("in.fa", ">x\nGT\n");
  const auto rows = [&](const std::string& options) {
    return terminal.output("stripehmm decode" + swentry + options + " | tail -n +2 | tr '\\t' ' '");
  };
  // GT is M1 M2 with probability 1/8, and M3 M4 with 1/64.
  CHECK(rows("") ==
        "x 1 G 0.00000 0.00000 0.00000 1.00000 1.00000 0.00000\n"
        "x 2 T 0.00000 0.00000 0.00000 1.00000 0.00000 1.00000\n");
  CHECK(rows("--table states") ==
        "x 1 G M 1 0.88889\nx 1 G M 3 0.11111\nx 2 T M 2 0.88889\nx 2 T M 4 0.11111\n");
  check_mentions(rows("--table nodes"), {"x 1 0.88889 0.00000 0.00000 0.88889 0.00000 0.00000\n",
                                         "x 4 0.11111 0.00000 0.00000 0.00000 0.11111 0.00000\n"});
  CHECK(rows("--table paths") == "x 1 -2.07944 1 1 2 1 2 wing direct 2M\n");
  check_mentions(rows("--table paths --path sample --samples 50"),
                 {"-4.15888 1 1 2 3 4 direct direct 2M\n", "x 50 "});
  check_mentions(rows("--table coefficients"), {"x 4 -1.96166 0.888889 0 0 0 0.222222\n"});
}

TEST_CASE("results do not depend on the threads") {
  const Terminal terminal;
  terminal.output("stripehmm emit $SAMPLES/bracket/flanked.profile -n 9000 > in.fa");
  for (const char* command : {"align", "align --path sample", "counts --by-node", "decode"}) {
    const std::string script = std::string("stripehmm ") + command + flanked + "--threads ";
    CHECK(terminal.output(script + "1 | cksum") == terminal.output(script + "3 | cksum"));
  }
}

TEST_CASE("counts adds to an alignment profile") {
  const Terminal terminal;
  terminal.write("in.fa", ">x\nGTGGG\n");
  const std::string counts = "stripehmm counts --by-node" + swentry;
  terminal.output(counts + "-o one && " + counts + "--add one -o sum");
  terminal.refuses(counts + "--add sum --normalise -o sum", {"sum", "also an input"});
  check_mentions(terminal.read("sum"), {"N->(N=0,B=2)", "C->(C=0,T=2)"});
  check_mentions(terminal.output(counts + "--normalise"), {"N->(N=0,B=1)", "N->(N=0.5,B=0.5)"});
  terminal.refuses(counts + "--mode glocal --add sum", {"sum", "cannot be added"});
}

TEST_CASE("what cannot be done is refused, and leaves no file") {
  const Terminal terminal;
  terminal.write("in.fa", ">x\nGT\n>bad\nG1\n");
  for (const char* command : {"align", "decode", "counts"}) {
    terminal.refuses(std::string("stripehmm ") + command + swentry + "-o out", {"line 4", "bad"});
  }
  terminal.refuses("stripehmm align --seed 3" + swentry, {"--seed", "--path sample"}, 2);
  terminal.refuses("stripehmm decode --path viterbi" + swentry, {"--table paths"}, 2);
  terminal.refuses("stripehmm counts --normalize" + swentry, {"--by-node"}, 2);
  terminal.refuses("stripehmm decode --table coefficients --hits multi" + swentry, {"single-hit"});
}

TEST_CASE("a name that starts with a quote does not swallow the rows after it") {
  const Terminal terminal;
  terminal.write("in.fa", ">\"x\nGT\n>y\"\nGT\n");
  for (const std::string command : {"stripehmm decode --table paths", "stripehmm score"}) {
    check_mentions(terminal.output(command + swentry), {"\"\"\"x\"\t", "y\"\t"});
  }
  terminal.write("in.fa", ">\"x\nGT\n");
  check_mentions(terminal.output("stripehmm check" + swentry), {"\t\"\"\"x\"\t"});
}

TEST_CASE("of tandem copies, one is aligned whole" * doctest::skip(no_shared_data())) {
  const std::string text = Terminal().output(
      "cd $SHARED/inputs/tandem-copies-align && stripehmm align --format a3m model.hmm copies.fa");
  const auto lines = split(text, '\n');
  REQUIRE(lines.size() == 6);
  for (const std::size_t n : {1, 3, 5}) {
    CHECK(std::ranges::count_if(lines[n], [](char x) { return x >= 'A' && x <= 'Z'; }) > 290);
  }
}

TEST_CASE("align writes what hmmalign does, and hmmbuild reads it" *
          doctest::skip(cannot_judge("hmmalign"))) {
  const Terminal terminal;
  terminal.output("DATA=$SHARED/data; " + members_of("Pkinase") + " > in.fa");
  const std::string files = " $SHARED/expected/Pkinase.hmm in.fa";
  for (const std::string format : {"stockholm", "pfam", "a2m", "afa"}) {
    // A posterior may round to either side of a digit's edge.
    const std::string rows = format + files + " | grep -v '^#=G[RC].*PP'";
    CHECK(terminal.output("stripehmm align --format " + rows) ==
          terminal.output("hmmalign --outformat " + rows));
  }
  const std::string ours = terminal.output("stripehmm align" + files);
  const std::string theirs = terminal.output("hmmalign" + files);
  REQUIRE(ours.size() == theirs.size());
  std::size_t different = 0;
  for (std::size_t n = 0; n < ours.size(); ++n) different += ours[n] == theirs[n] ? 0 : 1;
  CHECK(different <= 3);

  terminal.output("printf '>#x\\nGKV\\n>//\\nGKV\\n>//\\nGKV*\\n' >> in.fa; stripehmm align" +
                  files + " -o out.sto && hmmbuild --hand out.hmm out.sto");
  check_mentions(terminal.read("out.hmm"), {"LENG  262\n", "NSEQ  41\n"});
}

}  // namespace
}  // namespace stripehmm::test
