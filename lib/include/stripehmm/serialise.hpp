// Profiles and counts as bytes, to send to another process. Unlike a file format, they keep every
// value exactly. They are the same on every machine, and have a version and a checksum.
// Each call takes time linear in the bytes, and threads may share its argument.
#pragma once

#include <string>
#include <string_view>

#include "stripehmm/baum_welch.hpp"
#include "stripehmm/export.hpp"
#include "stripehmm/profile.hpp"

namespace stripehmm {

STRIPEHMM_API std::string serialise(const Profile& profile);
STRIPEHMM_API std::string serialise(const SummedCounts& sums);

/// Each throws Error if the bytes are damaged, or of another version.
STRIPEHMM_API Profile deserialise_profile(std::string_view bytes);
STRIPEHMM_API SummedCounts deserialise_counts(std::string_view bytes);

}  // namespace stripehmm
