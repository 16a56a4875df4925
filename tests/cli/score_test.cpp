// score, convert and check.
#include "cli/terminal.hpp"

namespace stripehmm::test {
namespace {

const std::string header = "profile\tsequence\tlength\tlog_prob\tbits\n";

TEST_CASE("score prints one row for each pair") {
  const Terminal terminal;
  terminal.write("in.fa", ">#a//b\tdescribed\nGT\n>stop\nGT*\n>no\nAAAA\n");
  // P(GT) is 9/64, and the null model gives 1/16 times 4/27.
  const std::string expected = header +
                               "swentry\t#a//b\t2\t-1.96166\t3.92481\n"
                               "swentry\tstop\t2\t-1.96166\t3.92481\n"
                               "swentry\tno\t4\t-inf\t-inf\n";
  const std::string score = "stripehmm score $SAMPLES/bracket/swentry.profile in.fa ";
  for (const char* options : {"", "--kernel log", "--kernel reference", "--algorithm backward"}) {
    CHECK(terminal.output(score + options) == expected);
  }
  CHECK(terminal.output("LC_ALL=de_DE.UTF-8 " + score) == expected);
  check_mentions(terminal.output(score + "--algorithm viterbi"), {"b\t2\t-2.07944\t"});
}

TEST_CASE("score reads either strand, or both") {
  const Terminal terminal;
  terminal.write("in.fa", ">a\nAC\n");
  const std::string score = "stripehmm score $SAMPLES/bracket/swentry.profile in.fa --strand ";
  CHECK(terminal.output(score + "reverse") == header + "swentry\ta\t2\t-1.96166\t3.92481\n");
  terminal.write("in.fa", ">a\nAC*\n");
  CHECK(terminal.output(score + "both") ==
        "profile\tsequence\tlength\tlog_prob\tbits\tstrand\n"
        "swentry\ta\t2\t-inf\t-inf\t+\n"
        "swentry\ta\t2\t-1.96166\t3.92481\t-\n");
}

TEST_CASE("each mode option of score changes the score") {
  const Terminal terminal;
  terminal.write("in.fa", ">a\nTTACGACGTT\n");
  std::vector<std::string> tables;
  for (const char* mode :
       {"local", "glocal", "global", "local --hits single", "swentry", "swentry --swentry 0.9",
        "swentry --swexit 0.1", "swentry --exit aggregate"}) {
    const std::string table = terminal.output(
        std::string("stripehmm score $SAMPLES/hmmer3/tiny.hmm in.fa --mode ") + mode);
    for (const std::string& earlier : tables) CHECK(table != earlier);
    tables.push_back(table);
  }
}

TEST_CASE("convert writes each format, and refuses what it cannot hold") {
  const Terminal terminal;
  terminal.output(
      "gzip <$SAMPLES/hmmer3/tiny.hmm | stripehmm convert - | cmp - $SAMPLES/hmmer3/tiny.hmm");
  terminal.output("cat $SAMPLES/bracket/* >all; stripehmm convert all --format bracket -o copy");
  terminal.write("in.fa", ">a\nGTG\n");
  CHECK(terminal.output("stripehmm score copy in.fa") ==
        terminal.output("stripehmm score all in.fa"));
  const Outcome upgraded = terminal.run("stripehmm convert $SAMPLES/hmmer2/tiny.hmm");
  check_mentions(upgraded.out, {"HMMER3/f", "STATS LOCAL FORWARD"});
  check_mentions(upgraded.err, {"--mode"});
  terminal.refuses("stripehmm convert $SAMPLES/bracket/geometric.profile -o out", {"geometric"});
  terminal.refuses("stripehmm convert all -o all", {"also an input"});
}

TEST_CASE("check reports each kernel and mode on the user's files") {
  const Terminal terminal;
  terminal.write("in.fa", ">first\nACGTACG\n>second\nTT\n");
  const std::string check = "stripehmm check $SAMPLES/hmmer3/tiny.hmm ";
  const std::string report = terminal.output(check + "in.fa");
  check_mentions(
      report, {"worst_error", "forward/log-striped/", "viterbi", "glocal", "\ttiny\t", "\tok\n"});
  CHECK(report.find("FAILED") == std::string::npos);
  terminal.refuses(check + "/dev/null", {"no sequence"});
}

}  // namespace
}  // namespace stripehmm::test
