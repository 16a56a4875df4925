#include "decoding.hpp"

#include <fmt/core.h>

#include "common.hpp"

namespace stripehmm::cli {

DecodingArguments::DecodingArguments(Arguments& arguments) {
  arguments.positional("PROFILE", profile, "A file with one profile, or - for standard input");
  add_sequences(arguments, sequences);
}

void DecodingArguments::parse(Arguments& arguments, std::string_view consequence) {
  add_output(arguments, output);
  add_threads(arguments, job.threads);
  add_kernel(arguments, job.decode.kernel);
  add_isa(arguments, isa);
  mode.hits = Hits::single;
  add_mode_options(arguments, mode);
  add_sequence_options(arguments, reading);
  arguments.parse();
  require_one_pipe(profile, sequences);
  job.on_impossible = [consequence](std::string_view name) {
    tell(fmt::format("the profile cannot emit sequence {}, so {}", name, consequence));
  };
}

void add_path_options(Arguments& arguments, PathChoice& choice) {
  arguments.choice("--path", choice.rule,
                   {{"accuracy", PathRule::accuracy},
                    {"viterbi", PathRule::viterbi},
                    {"sample", PathRule::sample}},
                   "The most accurate path (default), the likeliest or a random one");
  arguments.option("--seed", "N", choice.seed, "For --path sample. Default: 42");
}

void require_for(const Arguments& arguments, std::string_view option, bool met,
                 std::string_view needs) {
  if (arguments.given(option) && !met) throw UsageError(fmt::format("{} needs {}", option, needs));
}

}  // namespace stripehmm::cli
