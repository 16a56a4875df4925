#include "stripehmm/train.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <filesystem>
#include <optional>
#include <string>
#include <utility>

#include "commands.hpp"
#include "common.hpp"
#include "stripehmm/error.hpp"
#include "stripehmm/output_file.hpp"
#include "stripehmm/profile_reader.hpp"

namespace stripehmm::cli {
namespace {

using Clock = std::chrono::steady_clock;

// Saves the model now and then, and prints a row only once its model or a later one is saved. So
// however the run ends, the file is whole and no older than the table.
class Recorder {
 public:
  Recorder(const std::string& path, const std::vector<std::string>& inputs, bool with_objective)
      : path_(path), file_(path, inputs), with_objective_(with_objective) {
    rows_ = with_objective ? "iteration\tlog_prob\tobjective\n" : "iteration\tlog_prob\n";
  }
  Recorder(const Recorder&) = delete;
  ~Recorder() { show(""); }

  void step(const TrainingStep& step, std::size_t sequence_count) {
    rows_ += fmt::format("{}\t{:.6f}", step.iteration, step.log_prob);
    rows_ += with_objective_ ? fmt::format("\t{:.6f}\n", step.objective()) : "\n";
    const Clock::time_point now = Clock::now();
    if (now >= next_save_) {
      // The start is not worth a file that was there, and a pipe must get one model alone.
      if (step.iteration > 0 && file_.replaces()) {
        write(finish_profile(step.profile, sequence_count));
        file_ = OutputFile(path_);
      }
      print_rows();
      next_save_ = Clock::now() + std::max<Clock::duration>(least_wait, 20 * (Clock::now() - now));
    }
    show(fmt::format("iteration {}: {} nodes, ln P {:.2f}", step.iteration, step.profile.length(),
                     step.log_prob));
  }

  void finish(const Profile& profile) {
    write(profile);
    print_rows();
    table_.commit();
  }

 private:
  static constexpr std::chrono::milliseconds least_wait{200};

  void write(const Profile& profile) {
    file_.write(format_profile(profile, format_of(profile)));
    file_.commit();
  }

  void print_rows() {
    show("");
    table_.write(std::exchange(rows_, {}));
    table_.flush();
  }

  // Replaces the terminal's last line.
  void show(const std::string& progress) {
    if (terminal_ && (showing_ || !progress.empty())) {
      std::fprintf(stderr, "\r\033[K%s", progress.c_str());
    }
    showing_ = !progress.empty();
  }

  std::string path_, rows_;
  OutputFile file_, table_{"-"};
  bool with_objective_;
  bool terminal_ = ::isatty(STDERR_FILENO) != 0, showing_ = false;
  Clock::time_point next_save_ = Clock::now() + least_wait;
};

void add_plain_options(Arguments& arguments, BaumWelchOptions& options) {
  arguments.section("Baum-Welch (with no --start, it follows the learning of one)");
  arguments.choice("--schedule", options.schedule,
                   {{"joint", Schedule::joint},
                    {"shared-first", Schedule::shared_first},
                    {"conditional", Schedule::conditional}},
                   "Default: joint");
  arguments.on_flag("--no-prior", "Maximise the likelihood alone",
                    [&] { options.prior = Prior{}; });
  arguments.on_option("--fix", "GROUPS", "Leave these as they are: swexit,match-emissions:3-9,...",
                      [&](std::string_view list) {
                        for (std::size_t at = 0; at <= list.size();) {
                          const std::size_t end = std::min(list.find(',', at), list.size());
                          try {
                            options.fixed.push_back(parse_fixed(list.substr(at, end - at)));
                          } catch (const Error& error) {
                            throw UsageError(error.what());
                          }
                          at = end + 1;
                        }
                      });
  arguments.flag("--tie", options.tied, "Keep B->Z equal to M->W");
  add_mode_options(arguments, options.mode);
}

// "globins" for globins.hmm and globins.hmm.gz.
std::string name_from(std::filesystem::path path) {
  if (path.extension() == ".gz") path.replace_extension();
  return path.stem();
}

}  // namespace

int train_command(Arguments& arguments) {
  std::string input, path;
  std::optional<std::string> start;
  std::optional<Alphabet> alphabet;
  bool with_objective = false;
  TrainOptions options;
  SequenceOptions reading;
  add_sequences(arguments, input);
  arguments.option("-o,--output", "PROFILE", path, "Where to save the model. Required");
  arguments.option("--start", "PROFILE", start, "Run plain Baum-Welch from this profile");
  arguments.on_option(
      "--iterations", "N", "Default: until it converges", [&](const std::string& text) {
        options.plain.iterations = parse_number<std::size_t>(text, 0, max_iterations);
      });
  arguments.choice("--format", options.format,
                   {{"hmmer3", ProfileFormat::hmmer3}, {"bracket", ProfileFormat::bracket}},
                   "Default: the start's, else hmmer3");
  arguments.choice("--alphabet", alphabet,
                   {{"amino", Alphabet::amino}, {"dna", Alphabet::dna}, {"rna", Alphabet::rna}},
                   "Default: the start's, else what the sequences look like");
  arguments.option("--name", "NAME", options.name, "Default: the start's, else the output's");
  arguments.flag("--objective", with_objective, "Add a column: log_prob plus the log prior");
  add_threads(arguments, options.counting.threads);
  add_isa(arguments, options.counting.isa);
  add_plain_options(arguments, options.plain);
  add_sequence_options(arguments, reading);
  arguments.parse();
  if (path.empty()) throw UsageError("-o PROFILE is required");
  if (path == "-") throw UsageError("-o must name a file, since the table goes to stdout");
  require_one_pipe(input, start.value_or(""));

  Recorder recorder(path, {input, start.value_or(input)}, with_objective);
  if (start) options.start = read_profile(*start);
  if (options.start && !alphabet) alphabet = options.start->alphabet;
  if (!start && options.name.empty()) options.name = name_from(path);
  if (arguments.given("--alphabet")) reading.force_alphabet = true;
  SequenceReader reader(input, alphabet, reading);
  const std::vector<Sequence> sequences = read_sequences(reader);
  if (sequences.empty()) throw Error(Source(input).name() + ": there are no sequences to train on");

  const auto record = [&](const TrainingStep& step) { recorder.step(step, sequences.size()); };
  recorder.finish(train(reader.alphabet(), sequences, options, record).profile);
  return 0;
}

}  // namespace stripehmm::cli
