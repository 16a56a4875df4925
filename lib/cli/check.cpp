#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "commands.hpp"
#include "common.hpp"
#include "stripehmm/check_files.hpp"
#include "stripehmm/output_file.hpp"

namespace stripehmm::cli {

int check_command(Arguments& arguments) {
  std::optional<std::string> profiles, sequences;
  std::optional<std::uint64_t> seed;
  std::string path;
  CheckOptions options;
  SequenceOptions reading;
  arguments.positional("PROFILES", profiles, "With no files, the check makes its own hard cases");
  arguments.positional("SEQUENCES", sequences, "To try each profile on");
  arguments.option("--seed", "N", seed, "For the hard cases. Default: 1");
  add_threads(arguments, options.threads);
  add_output(arguments, path);
  add_sequence_options(arguments, reading);
  arguments.parse();

  std::vector<std::string> inputs;
  if (profiles) {
    if (!sequences) throw UsageError("give both PROFILES and SEQUENCES, or neither");
    if (seed) throw UsageError("--seed has no use with files");
    require_one_pipe(*profiles, *sequences);
    inputs = {*profiles, *sequences};
  }
  OutputFile output(path, inputs);
  const CheckReport report = inputs.empty() ? check_cases(hard_cases(seed.value_or(1)), options)
                                            : check_files(inputs[0], inputs[1], reading, options);
  output.write(format_report(report));
  output.commit();

  const auto passed = std::ranges::count_if(report.results(), &CheckResult::passed);
  tell(fmt::format("check {}: {} of {} kernels and modes agree with the reference",
                   report.passed() ? "passed" : "FAILED", passed, report.results().size()));
  return report.passed() ? 0 : 1;
}

}  // namespace stripehmm::cli
