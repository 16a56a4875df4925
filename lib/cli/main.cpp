#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <new>
#include <string>
#include <system_error>

#include "commands.hpp"
#include "common.hpp"
#include "documents.hpp"
#include "stripehmm/isa.hpp"
#include "stripehmm/output_file.hpp"

namespace stripehmm::cli {
namespace {

struct Command {
  std::string_view name;
  int (*run)(Arguments&);
  std::string_view summary;
};

int manual_command(Arguments& arguments);
int completion_command(Arguments& arguments);

constexpr std::array commands = {
    Command{"score", score_command, "Score every sequence against every profile"},
    Command{"check", check_command, "Hold the kernels to the scalar reference, on this CPU"},
    Command{"train", train_command, "Learn a profile from unaligned sequences"},
    Command{"emit", emit_command, "Draw random sequences from profiles"},
    Command{"search", search_command, "Find each profile's hits in a database, as hmmsearch does"},
    Command{"scan", scan_command, "Find each sequence's hits among profiles, as hmmscan does"},
    Command{"merge", merge_command, "Join the shards of a search that was run in parts"},
    Command{"align", align_command, "Align sequences to a profile"},
    Command{"decode", decode_command, "Tabulate posteriors, paths or score coefficients"},
    Command{"counts", counts_command, "Sum the expected counts of sequences"},
    Command{"convert", convert_command, "Write profiles in another format"},
    Command{"manual", manual_command, "Write the manual page"},
    Command{"completion", completion_command, "Write the completion script for Bash"},
};

std::string overview() {
  std::string text = "Usage: stripehmm COMMAND [ARGUMENTS]\n\n";
  for (const Command& command : commands) {
    text += fmt::format("  {:<12}{}\n", command.name, command.summary);
  }
  return text + "\n`stripehmm COMMAND --help` lists a command's arguments.\n";
}

int print(const std::string& text, const std::string& path = "-") {
  OutputFile output(path);
  output.write(text);
  output.commit();
  return 0;
}

int print_document(Arguments& arguments, std::string (*make)(std::span<const CommandHelp>)) {
  std::string path;
  add_output(arguments, path);
  arguments.parse();
  std::vector<CommandHelp> all;
  for (const Command& command : commands) {
    try {
      Arguments asking(command.name, command.summary, {"--help"});
      command.run(asking);
    } catch (const HelpRequest& help) {
      all.push_back({command.name, command.summary, help.arguments});
    }
  }
  return print(make(all), path);
}

int manual_command(Arguments& arguments) { return print_document(arguments, manual_page); }
int completion_command(Arguments& arguments) { return print_document(arguments, bash_completion); }

int run(const std::vector<std::string>& words) {
  if (words.empty()) throw UsageError("no command was given\n" + overview());
  const std::string& name = words.front();
  if (name == "--help" || name == "-h" || name == "help") return print(overview());
  if (name == "--version") {
    return print("stripehmm " STRIPEHMM_VERSION ", on " +
                 std::string(stripehmm::name(widest_isa())) + "\n");
  }
  const auto* command = std::ranges::find(commands, name, &Command::name);
  if (command == commands.end()) {
    throw UsageError(fmt::format("unknown command {} (see `stripehmm --help`)", name));
  }
  try {
    Arguments arguments(name, command->summary, {words.begin() + 1, words.end()});
    return command->run(arguments);
  } catch (const HelpRequest& help) {
    return print(help.text);
  } catch (const UsageError& error) {
    throw UsageError(fmt::format("{} (see `stripehmm {} --help`)", error.what(), name));
  }
}

}  // namespace
}  // namespace stripehmm::cli

int main(int argc, char** argv) {
  using namespace stripehmm::cli;
  std::signal(SIGXFSZ, SIG_IGN);  // A limit on file size is then an error like a full disk.
  try {
    return run({argv + 1, argv + argc});
  } catch (const UsageError& error) {
    tell(error.what());
    return 2;
  } catch (const std::bad_alloc&) {
    tell("out of memory");
  } catch (const std::system_error& error) {
    const bool no_thread = error.code() == std::errc::resource_unavailable_try_again;
    tell(no_thread ? "out of memory or threads; try a lower --threads" : error.what());
  } catch (const std::exception& error) {
    tell(error.what());
  }
  return 1;
}
