// A profile in the bracket format.
#pragma once

#include <string>
#include <string_view>

#include "io/text.hpp"
#include "stripehmm/profile.hpp"

namespace stripehmm::detail {

/// Reads all of `lines`, whose first was `first_line`.
Profile read_bracket(std::string_view first_line, Lines& lines);

std::string write_bracket(const Profile& profile, const BracketParameters& own);

}  // namespace stripehmm::detail
