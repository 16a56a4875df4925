// Any bytes are either refused or give a profile or counts that are safe to use, and that survive
// another trip.
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <string>

#include "stripehmm/alignment_profile.hpp"
#include "stripehmm/profile_writer.hpp"
#include "stripehmm/serialise.hpp"
#include "support.hpp"

using namespace stripehmm;
using fuzz::unless_refused;

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string bytes = fuzz::with_checksum(data, size);
  if (const auto profile = unless_refused([&] { return deserialise_profile(bytes); })) {
    const std::string again = serialise(*profile);
    if (serialise(deserialise_profile(again)) != again) std::abort();
    for (const ProfileFormat format : {ProfileFormat::hmmer3, ProfileFormat::bracket}) {
      unless_refused([&] { return format_profile(convert(*profile, format), format); });
    }
  }
  if (const auto sums = unless_refused([&] { return deserialise_counts(bytes); })) {
    const std::string again = serialise(*sums);
    if (serialise(deserialise_counts(again)) != again) std::abort();
    unless_refused([&] { return format_alignment_profile(alignment_profile(sums->counts, {})); });
  }
  return 0;
}
