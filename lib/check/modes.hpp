#pragma once

#include <string>
#include <vector>

#include "stripehmm/model.hpp"

namespace stripehmm::detail {

struct NamedMode {
  std::string name;
  ModeOptions options;
};

/// Every mode that applies to a profile, with single and with multiple hits.
std::vector<NamedMode> modes_to_check(const Profile& profile);

}  // namespace stripehmm::detail
