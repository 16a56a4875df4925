#include <optional>
#include <string>

#include "commands.hpp"
#include "common.hpp"
#include "stripehmm/calibrate.hpp"
#include "stripehmm/output_file.hpp"
#include "stripehmm/profile_reader.hpp"
#include "stripehmm/profile_writer.hpp"

namespace stripehmm::cli {

int convert_command(Arguments& arguments) {
  std::string input, path;
  ProfileFormat format = ProfileFormat::hmmer3;
  add_profiles(arguments, input);
  arguments.choice("--format", format,
                   {{"hmmer3", ProfileFormat::hmmer3}, {"bracket", ProfileFormat::bracket}},
                   "Default: hmmer3");
  add_output(arguments, path);
  arguments.parse();

  OutputFile output(path, {input});
  ProfileReader reader(input);
  bool own_mode_changed = false;
  while (const std::optional<Profile> profile = reader.next()) {
    Profile converted = convert(*profile, format);
    // hmmsearch finds nothing with a profile that has no STATS lines, and does not say why.
    if (format == ProfileFormat::hmmer3 && !converted.calibration) {
      converted.calibration = calibrate(converted);
    }
    own_mode_changed |= converted.own.index() != profile->own.index();
    output.write(format_profile(converted, format));
  }
  output.commit();
  if (own_mode_changed) {
    tell(
        "note: the default mode and the rule for ambiguity codes are now the new format's; with "
        "--mode, plain letters score the same");
  }
  return 0;
}

}  // namespace stripehmm::cli
