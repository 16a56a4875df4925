#include "common.hpp"

#include <sched.h>

#include <cstdio>

#include "stripehmm/limits.hpp"

namespace stripehmm::cli {

void tell(std::string_view message) {
  std::fprintf(stderr, "stripehmm: %.*s\n", static_cast<int>(message.size()), message.data());
}

void add_profiles(Arguments& arguments, std::string& path) {
  arguments.positional("PROFILES", path, "HMMER3, HMMER2 or bracket; plain or gzip; - is stdin");
}

void add_sequences(Arguments& arguments, std::string& path) {
  arguments.positional("SEQUENCES", path, "FASTA or FASTQ; plain or gzip; - is stdin");
}

void require_one_pipe(const std::string& first, const std::string& second) {
  if (first == "-" && second == "-") throw UsageError("only one input can be - (stdin)");
}

void add_output(Arguments& arguments, std::string& path) {
  path = "-";
  arguments.option("-o,--output", "FILE", path, "Write here, not to stdout; .gz compresses");
}

void add_threads(Arguments& arguments, std::size_t& threads) {
  cpu_set_t allowed;  // Under a batch scheduler, these are far fewer than the machine's.
  threads = ::sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
  arguments.count("--threads", threads, 1, max_threads, "Default: one for each CPU");
}

void add_kernel(Arguments& arguments, Kernel& kernel) {
  arguments.choice(
      "--kernel", kernel,
      {{"auto", Kernel::automatic}, {"log", Kernel::log}, {"reference", Kernel::reference}},
      "Default: auto, the fastest arithmetic that is known to be right");
}

void add_isa(Arguments& arguments, Isa& isa) {
  isa = widest_isa();
  Choices<Isa> choices;
  for (const Isa each : {Isa::sse, Isa::avx2, Isa::avx512, Isa::neon}) {
    choices.emplace_back(name(each), each);
  }
  arguments.choice("--isa", isa, choices, "Default: the widest that the CPU has");
}

void add_swentry_options(Arguments& arguments, ModeOptions& mode) {
  arguments.option("--swentry", "P", mode.swentry,
                   "Weight of direct entry in swentry mode. Default: the file's, else 0.5");
  arguments.option("--swexit", "Q", mode.swexit,
                   "Weight of direct exit in swentry mode. Default: the file's, else 0.5");
  arguments.choice("--exit", mode.exit,
                   {{"constant", ExitRule::constant}, {"aggregate", ExitRule::aggregate}},
                   "Exit rule in swentry mode. Default: constant");
}

void add_mode_options(Arguments& arguments, ModeOptions& mode) {
  arguments.section("Mode");
  arguments.choice("--mode", mode.mode,
                   {{"local", Mode::local},
                    {"glocal", Mode::glocal},
                    {"global", Mode::global},
                    {"swentry", Mode::swentry},
                    {"own", Mode::own}},
                   "Default: own, which is local for a HMMER3 file");
  arguments.choice("--hits", mode.hits, {{"single", Hits::single}, {"multi", Hits::multi}},
                   mode.hits == Hits::single ? "Default: single" : "Default: the mode's");
  add_swentry_options(arguments, mode);
  arguments.section("Options");
}

void add_sequence_options(Arguments& arguments, SequenceOptions& options) {
  arguments.section("Sequence input");
  arguments.choice("--dots", options.dots, {{"gap", Dots::gap}, {"stop", Dots::stop}},
                   "What \".\" is. Default: a stop at a record's end, an error elsewhere");
  arguments.on_flag("--skip-bad", "Skip records with bad characters, and list them on stderr", [&] {
    options.on_bad_record = [](const std::string& message) { tell("skipped: " + message); };
  });
  arguments.flag("--force-alphabet", options.force_alphabet,
                 "Read as protein even a file that looks like DNA");
  arguments.section("Options");
}

}  // namespace stripehmm::cli
