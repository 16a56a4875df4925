#include "check/modes.hpp"

namespace stripehmm::detail {

std::vector<NamedMode> modes_to_check(const Profile& profile) {
  std::vector<NamedMode> modes;
  const auto add = [&](const std::string& name, ModeOptions options) {
    options.hits = Hits::multi;
    modes.push_back({name + "/multi", options});
    options.hits = Hits::single;
    modes.push_back({name + "/single", options});
  };
  add("local", {.mode = Mode::local});
  add("glocal", {.mode = Mode::glocal});
  add("global", {.mode = Mode::global});
  add("swentry", {.mode = Mode::swentry});
  add("swentry-aggregate", {.mode = Mode::swentry, .swexit = 0.9, .exit = ExitRule::aggregate});
  if (!std::holds_alternative<std::monostate>(profile.own)) add("own", {});
  return modes;
}

}  // namespace stripehmm::detail
