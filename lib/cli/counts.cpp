#include <optional>

#include "commands.hpp"
#include "common.hpp"
#include "decoding.hpp"
#include "stripehmm/error.hpp"
#include "stripehmm/output_file.hpp"
#include "stripehmm/profile_reader.hpp"

namespace stripehmm::cli {

int counts_command(Arguments& arguments) {
  DecodingArguments given(arguments);
  bool by_node = false, normalise = false;
  std::optional<std::string> earlier;
  arguments.flag("--by-node", by_node, "Write an alignment profile, in the bracket format");
  arguments.option("--add", "FILE", earlier, "For --by-node: add the counts of an earlier run");
  arguments.flag("--normalise,--normalize", normalise,
                 "For --by-node: scale each group to sum to one");
  given.parse(arguments, "it is not counted");
  require_for(arguments, "--add", by_node, "--by-node");
  require_for(arguments, "--normalise", by_node, "--by-node");
  for (const std::string& other : {given.profile, given.sequences}) {
    require_one_pipe(other, earlier.value_or(""));
  }

  OutputFile output(given.output,
                    {given.profile, given.sequences, earlier.value_or(given.profile)});
  const Profile profile = read_profile(given.profile);
  const AlignmentProfile::Rules rules = direct_rules(profile, given.mode);
  AlignmentProfile total = alignment_profile(Counts(profile.alphabet, profile.length()), rules);
  if (earlier) {
    const AlignmentProfile added = read_alignment_profile(*earlier);
    try {
      total.add(added);
    } catch (const Error& error) {
      throw Error(*earlier + ": " + error.what());
    }
  }
  SequenceReader sequences(given.sequences, profile.alphabet, given.reading);
  const Counts counts =
      count_sequences(PreparedProfile(profile, given.mode, given.isa), sequences, given.job);
  total.add(alignment_profile(counts, rules));
  if (normalise) total.normalise();
  output.write(by_node ? format_alignment_profile(total) : format_pooled_counts(counts, rules));
  output.commit();
  return 0;
}

}  // namespace stripehmm::cli
