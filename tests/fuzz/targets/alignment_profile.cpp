// Any bytes are either refused or give an alignment profile, which is written and read back
// exactly.
#include "stripehmm/alignment_profile.hpp"

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <string>

#include "support.hpp"

using namespace stripehmm;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const Source source = Source::from_text(std::string(data, data + size));
  auto profile = fuzz::unless_refused([&] { return read_alignment_profile(source); });
  if (!profile) return 0;
  const auto again = read_alignment_profile(Source::from_text(format_alignment_profile(*profile)));
  if (again != *profile) std::abort();
  profile->add(again);
  profile->normalise();
  return 0;
}
