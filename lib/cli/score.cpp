#include <string>

#include "commands.hpp"
#include "common.hpp"
#include "stripehmm/output_file.hpp"
#include "stripehmm/score_files.hpp"

namespace stripehmm::cli {

int score_command(Arguments& arguments) {
  std::string profiles, sequences, path;
  ScoreFilesOptions options;
  add_profiles(arguments, profiles);
  add_sequences(arguments, sequences);
  arguments.choice(
      "--strand", options.strand,
      {{"forward", Strand::forward}, {"reverse", Strand::reverse}, {"both", Strand::both}},
      "For DNA and RNA. Default: forward");
  arguments.choice("--algorithm", options.score.algorithm,
                   {{"forward", Algorithm::forward},
                    {"backward", Algorithm::backward},
                    {"viterbi", Algorithm::viterbi}},
                   "Default: forward");
  add_kernel(arguments, options.score.kernel);
  add_isa(arguments, options.isa);
  add_threads(arguments, options.threads);
  add_output(arguments, path);
  add_mode_options(arguments, options.mode);
  add_sequence_options(arguments, options.sequences);
  arguments.parse();
  require_one_pipe(profiles, sequences);

  OutputFile output(path, {profiles, sequences});
  write_score_table(profiles, sequences, options,
                    [&](std::string_view text) { output.write(text); });
  output.commit();
  return 0;
}

}  // namespace stripehmm::cli
