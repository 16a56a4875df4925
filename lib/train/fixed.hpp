#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "stripehmm/baum_welch.hpp"

namespace stripehmm::training {

/// Which distributions of a profile are trained in a mode.
class FreeGroups {
 public:
  /// Throws Error at nodes that the profile lacks, or that the group does not belong to.
  FreeGroups(const Profile& profile, Mode mode, std::span<const Fixed> fixed);

  /// Node 0 stands for a group that all nodes share.
  bool has(Group group, std::size_t node = 0) const { return (fixed_[node] & bit(group)) == 0; }

  void fix(Group group);

 private:
  static std::uint32_t bit(Group group) { return 1U << static_cast<unsigned>(group); }

  std::vector<std::uint32_t> fixed_;  // [0..M]
};

}  // namespace stripehmm::training
