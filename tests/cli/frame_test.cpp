// Usage, and faults of the system around the command.
#include "cli/terminal.hpp"

namespace stripehmm::test {
namespace {

const std::string score = "stripehmm score $SAMPLES/hmmer3/tiny.hmm ";
const std::string endless = "yes $'>a\\nACGTTGCA' 2>/dev/null | ";

// The sanitizers reserve terabytes of address space, so they cannot run under a cap on it.
bool cannot_cap_memory() { return Terminal().run("ulimit -v 200000; stripehmm -h").status != 0; }

// With in.fa, whose table is larger than any buffer, and an old output.
struct Stocked : Terminal {
  Stocked() {
    run(endless + "head -n 20000 >in.fa");
    write("out", "old");
  }
};

TEST_CASE("mistakes on the command line are named") {
  const Terminal terminal;
  check_mentions(terminal.output("stripehmm --help"), {"score", "convert", "check"});
  check_mentions(terminal.output("stripehmm score --help"), {"PROFILES", "--swentry", "--dots"});
  check_mentions(terminal.output("stripehmm align --help | grep -e --hits"), {"Default: single"});
  check_mentions(terminal.output("stripehmm --version"), {"stripehmm 0."});
  CHECK(terminal.run("stripehmm").status == 2);
  terminal.refuses("stripehmm scroe", {"scroe"}, 2);
  terminal.refuses("stripehmm score --cpu 2 a b", {"unknown option --cpu"}, 2);
  terminal.refuses("stripehmm score a", {"SEQUENCES"}, 2);
  terminal.refuses("stripehmm score a b surplus", {"surplus"}, 2);
  terminal.refuses("stripehmm score a b --mode fast", {"--mode fast", "glocal"}, 2);
  terminal.refuses("stripehmm score a b --swentry 0,5", {"--swentry 0,5", "number"}, 2);
  terminal.refuses("stripehmm score a b --threads 0", {"--threads 0"}, 2);
  terminal.refuses("stripehmm score a b --threads -1", {"--threads -1"}, 2);
  terminal.refuses("stripehmm score a b --threads 1025", {"from 1 to 1024"}, 2);
  terminal.refuses("stripehmm decode a b --samples 99999999999", {"--samples", "to 1000000"}, 2);
  terminal.refuses("stripehmm align a b --seed 4294967296", {"--seed", "to 4294967295"}, 2);
  terminal.refuses("stripehmm score a b --swentry nan", {"--swentry nan", "number"}, 2);
  terminal.refuses("stripehmm score - -", {"only one input"}, 2);
  terminal.refuses("stripehmm check a", {"both"}, 2);
  terminal.refuses(score + "missing.fa", {"missing.fa", "No such file"});
  terminal.refuses(score + "/dev/null --swentry 0.1", {"swentry mode"});
  terminal.refuses(score + "/dev/null --mode swentry --swentry -0.1", {"-0.1"});
}

TEST_CASE_FIXTURE(Stocked, "a full disk harms nothing") {
  refuses(score + "in.fa >/dev/full", {"stdout", "No space"});
  refuses("ulimit -f 8; " + score + "in.fa -o out", {"out", "too large"});
  CHECK(read("out") == "old");
}

TEST_CASE_FIXTURE(Stocked, "a closed pipe ends the run") {
  const std::string piped = score + "<(" + endless + "cat 2>/dev/null) | head -n 1 >/dev/null";
  const Outcome quiet = run("env --default-signal=PIPE " + piped);
  CHECK(quiet.status == 141);
  CHECK(quiet.err == "");
  refuses("trap '' PIPE; " + piped, {"Broken pipe"});
}

TEST_CASE_FIXTURE(Stocked, "a kill leaves the old output") {
  // Once the pipe has taken several blocks, rows have been written.
  const Outcome outcome = run("mkfifo pipe; " + score + "pipe --threads 1 -o out & exec 3>pipe; " +
                              endless + "head -c 2000000 >&3; kill -9 $!; wait $!");
  CHECK(outcome.status == 137);
  CHECK(read("out") == "old");
  CHECK(output("ls") == "in.fa\nout\npipe\n");
}

TEST_CASE_FIXTURE(Stocked, "an input is never the output") {
  const std::string before = read("in.fa");
  refuses(score + "in.fa -o ./in.fa", {"also an input"});
  refuses(score + "- -o in.fa <in.fa", {"also an input"});
  refuses(score + "in.fa >>in.fa", {"also an input"});
  CHECK((read("in.fa") == before));
}

TEST_CASE_FIXTURE(Stocked, "the output may be a file, a device or a pipe") {
  const std::string table = output(score + "in.fa");
  for (const char* way : {"-o out; cat out", "-o out.gz; gzip -dc out.gz", "-o /dev/stdout | cat",
                          "-o /dev/stdout", "-o >(cat >out); wait $!; cat out"}) {
    INFO(way);
    CHECK((output(score + "in.fa " + way) == table));
  }
  CHECK(
      (output("mkfifo pipe; cat pipe & " + score + "in.fa -o pipe; wait; test -p pipe") == table));
  write("log", "kept\n");
  output(score + "in.fa -o /dev/fd/3 3>>log");
  CHECK((read("log") == "kept\n" + table));
}

TEST_CASE_FIXTURE(Stocked, "under a cap on memory") {
  if (cannot_cap_memory()) {
    MESSAGE("skipped: this build cannot run under ulimit -v");
    return;
  }
  const std::string capped = "ulimit -v 100000; ";
  SUBCASE("more sequences than would fit are scored") {
    const std::string record = "\">a $(printf %01000d 0)\"$'\\nACGT'";
    CHECK(output("yes " + record + " | head -n 300000 | (" + capped +
                 "stripehmm score <(cat $SAMPLES/hmmer3/*) - --threads 1) | wc -l; true") ==
          "300001\n");
  }
  SUBCASE("running out is a clear message") {
    refuses("(echo '>a'; yes ACGT) 2>/dev/null | (" + capped + score + "- --threads 1 -o out)",
            {"out of memory"});
    refuses(endless + "(" + capped + score + "- --threads 1000 -o out)", {"out of memory"});
    CHECK(read("out") == "old");
  }
  SUBCASE("endless input is refused") {
    refuses(capped + score + "/dev/zero", {"/dev/zero: line 1"});
    refuses(capped + "stripehmm convert /dev/zero", {"/dev/zero: line 1"});
    refuses("(echo '>a'; cat /dev/zero) 2>/dev/null | (" + capped + score + "-)", {"zero byte"});
    refuses("tr '\\0' '>' </dev/zero 2>/dev/null | (" + capped + score + "-)", {"limit"});
    refuses("tr '\\0' '[' </dev/zero 2>/dev/null | (" + capped + "stripehmm convert -)", {"limit"});
  }
}

}  // namespace
}  // namespace stripehmm::test
