#include "stripehmm/emit.hpp"

#include <cstddef>
#include <optional>
#include <string>

#include "commands.hpp"
#include "common.hpp"
#include "stripehmm/output_file.hpp"
#include "stripehmm/profile_reader.hpp"

namespace stripehmm::cli {

int emit_command(Arguments& arguments) {
  std::string input, path;
  std::size_t count = 1;
  std::size_t threads = 1;
  ModeOptions mode{.hits = Hits::single};
  EmitOptions options;
  add_profiles(arguments, input);
  arguments.count("-n,--count", count, 0, max_emitted_count,
                  "Sequences from each profile. Default: 1");
  arguments.option("--seed", "N", options.seed, "Default: 42");
  arguments.count("--flank-length", options.flank_length, 0, max_flank_length,
                  "Mean number of flank residues, where the file does not fix it. Default: 100");
  add_output(arguments, path);
  add_threads(arguments, threads);
  add_mode_options(arguments, mode);
  arguments.parse();

  OutputFile output(path, {input});
  ProfileReader reader(input);
  for (; const std::optional<Profile> profile = reader.next(); ++options.seed) {
    emit_fasta(Emitter(configure(*profile, mode), options), profile->name, count, threads,
               [&](const std::string& text) { output.write(text); });
  }
  output.commit();
  return 0;
}

}  // namespace stripehmm::cli
