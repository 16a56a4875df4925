// Writes HMMER3/f and bracket profiles. See docs/formats.md.
// Each call takes time linear in the profile, which threads may share.
#pragma once

#include <string>

#include "stripehmm/export.hpp"
#include "stripehmm/profile.hpp"

namespace stripehmm {

enum class ProfileFormat { hmmer3, bracket };

/// The text of one profile. Reading it back gives the same scores in every mode, up to HMMER3's
/// five decimals. Throws Error for an invalid profile, and for one with something that the format
/// cannot hold, which the message names. That includes another format's own mode: see `convert`.
STRIPEHMM_API std::string format_profile(const Profile& profile, ProfileFormat format);

/// The profile as one of `format`, with the same scores in each named mode. The own mode becomes
/// that of the new format, and so does the rule for ambiguity codes. Throws Error, naming it, at a
/// parameter that the format cannot hold.
STRIPEHMM_API Profile convert(Profile profile, ProfileFormat format);

/// The likeliest letter of each node: upper case from a probability of 0.5, or 0.9 in DNA and RNA.
/// The profile must be valid.
STRIPEHMM_API std::string derive_consensus(const Profile& profile);

}  // namespace stripehmm
