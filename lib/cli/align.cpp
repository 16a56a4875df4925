#include "commands.hpp"
#include "decoding.hpp"
#include "stripehmm/output_file.hpp"
#include "stripehmm/profile_reader.hpp"

namespace stripehmm::cli {

int align_command(Arguments& arguments) {
  DecodingArguments given(arguments);
  AlignmentFormat format = AlignmentFormat::stockholm;
  PathChoice choice;
  arguments.choice("--format", format,
                   {{"stockholm", AlignmentFormat::stockholm},
                    {"pfam", AlignmentFormat::pfam},
                    {"a2m", AlignmentFormat::a2m},
                    {"a3m", AlignmentFormat::a3m},
                    {"afa", AlignmentFormat::afa}},
                   "Default: stockholm");
  add_path_options(arguments, choice);
  given.parse(arguments, "its row is unaligned");
  require_for(arguments, "--seed", choice.rule == PathRule::sample, "--path sample");

  OutputFile output(given.output, {given.profile, given.sequences});
  const Profile profile = read_profile(given.profile);
  SequenceReader sequences(given.sequences, profile.alphabet, given.reading);
  AlignmentWriter writer(
      format, profile.alphabet, profile.length(),
      [&](std::string_view text) { output.write(text); }, profile.annotation.mask);
  align_sequences(PreparedProfile(profile, given.mode, given.isa), sequences, writer, choice,
                  given.job);
  output.commit();
  return 0;
}

}  // namespace stripehmm::cli
