// Any bytes are either refused or give valid profiles, which can be written and read back.
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <string>

#include "stripehmm/profile_reader.hpp"
#include "stripehmm/profile_writer.hpp"
#include "support.hpp"

using namespace stripehmm;
using fuzz::unless_refused;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const Source source = Source::from_text(std::string(data, data + size));
  const auto profiles = unless_refused([&] { return read_profiles(source); });
  if (!profiles) return 0;
  for (const Profile& profile : *profiles) {
    validate(profile);
    for (const ProfileFormat format : {ProfileFormat::hmmer3, ProfileFormat::bracket}) {
      const auto converted = unless_refused([&] { return convert(profile, format); });
      if (!converted) continue;
      const Profile again = read_profile(Source::from_text(format_profile(*converted, format)));
      if (again.length() != profile.length() || !again.name.ends_with(profile.name)) std::abort();
    }
  }
  return 0;
}
