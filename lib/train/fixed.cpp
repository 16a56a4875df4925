#include "train/fixed.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "io/text.hpp"
#include "stripehmm/error.hpp"

namespace stripehmm {
namespace {

// In the order of Group.
constexpr std::array<std::string_view, 12> group_names = {"match-emissions",
                                                          "match-transitions",
                                                          "insert-transitions",
                                                          "delete-transitions",
                                                          "insert-emissions",
                                                          "begin",
                                                          "swentry",
                                                          "swexit",
                                                          "z-loop",
                                                          "w-loop",
                                                          "n-loop",
                                                          "c-loop"};

}  // namespace

Fixed parse_fixed(std::string_view text) {
  const std::size_t colon = text.find(':');
  const auto* found = std::ranges::find(group_names, text.substr(0, colon));
  if (found == group_names.end()) {
    std::string names;
    for (const std::string_view name : group_names) (names += names.empty() ? "" : ", ") += name;
    throw Error(fmt::format("{} is none of {}", detail::quoted(text.substr(0, colon)), names));
  }
  const auto group = static_cast<Group>(found - group_names.begin());
  if (colon == std::string_view::npos) return {group};

  const std::string_view range = text.substr(colon + 1);
  const std::size_t dash = range.find('-');
  const auto first = detail::to_number<std::size_t>(range.substr(0, dash));
  const auto last = dash == std::string_view::npos
                        ? first
                        : detail::to_number<std::size_t>(range.substr(dash + 1));
  if (!first || !last) {
    throw Error(fmt::format("{} is not a node, or a range such as 3-9", detail::quoted(range)));
  }
  return {group, std::pair(*first, *last)};
}

namespace training {

FreeGroups::FreeGroups(const Profile& profile, Mode mode, std::span<const Fixed> fixed)
    : fixed_(profile.length() + 1) {
  const bool bracket = std::holds_alternative<BracketParameters>(profile.own);
  for (const auto& [group, nodes] : fixed) {
    if (!nodes) {
      fix(group);
      continue;
    }
    const std::string_view name = group_names.at(static_cast<std::size_t>(group));
    if (group > (bracket ? Group::match_emissions : Group::delete_transitions)) {
      throw Error(fmt::format("cannot fix {} by node: all nodes of this profile share it", name));
    }
    const auto [first, last] = *nodes;
    if (first < 1 || first > last || last > profile.length()) {
      throw Error(fmt::format("cannot fix {} of nodes {} to {}: the profile has nodes 1 to {}",
                              name, first, last, profile.length()));
    }
    for (std::size_t k = first; k <= last; ++k) fixed_[k] |= bit(group);
  }

  const bool direct = mode == Mode::own || (mode == Mode::swentry && profile.length() > 1);
  if (!direct || (bracket && !has(Group::begin))) fix(Group::swentry);
  if (!direct || (bracket && !has(Group::match_transitions))) fix(Group::swexit);
  if (mode == Mode::own) return;
  for (const Group loop : {Group::z_loop, Group::w_loop, Group::n_loop, Group::c_loop}) fix(loop);
}

void FreeGroups::fix(Group group) {
  for (std::uint32_t& groups : fixed_) groups |= bit(group);
}

}  // namespace training
}  // namespace stripehmm
