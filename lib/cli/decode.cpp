#include "commands.hpp"
#include "decoding.hpp"
#include "stripehmm/limits.hpp"
#include "stripehmm/output_file.hpp"
#include "stripehmm/profile_reader.hpp"

namespace stripehmm::cli {

int decode_command(Arguments& arguments) {
  DecodingArguments given(arguments);
  TableOptions options;
  arguments.choice("--table", options.table,
                   {{"residues", DecodeTable::residues},
                    {"states", DecodeTable::states},
                    {"nodes", DecodeTable::nodes},
                    {"paths", DecodeTable::paths},
                    {"coefficients", DecodeTable::coefficients}},
                   "What the table has a row for. Default: residues");
  arguments.option("--min-posterior", "P", options.min_posterior,
                   "For --table states: leave out states below it. Default: 0.01");
  add_path_options(arguments, options.path);
  arguments.count("--samples", options.samples, 0, max_samples,
                  "For --path sample: paths for each sequence. Default: 1");
  given.parse(arguments, "it has no rows");
  const bool sampled = options.path.rule == PathRule::sample;
  require_for(arguments, "--min-posterior", options.table == DecodeTable::states, "--table states");
  require_for(arguments, "--min-posterior",
              options.min_posterior >= 0 && options.min_posterior <= 1, "a number from 0 to 1");
  require_for(arguments, "--path", options.table == DecodeTable::paths, "--table paths");
  require_for(arguments, "--seed", sampled, "--path sample");
  require_for(arguments, "--samples", sampled, "--path sample");

  OutputFile output(given.output, {given.profile, given.sequences});
  const Profile profile = read_profile(given.profile);
  SequenceReader sequences(given.sequences, profile.alphabet, given.reading);
  decode_sequences(
      PreparedProfile(profile, given.mode, given.isa), sequences,
      [&](std::string_view text) { output.write(text); }, options, given.job);
  output.commit();
  return 0;
}

}  // namespace stripehmm::cli
