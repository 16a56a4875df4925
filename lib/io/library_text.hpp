// Steps through a library's text without reading it all. HMMER writes every node of a profile at
// one width, so the first node tells where the profile ends.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "io/file_window.hpp"
#include "stripehmm/profile.hpp"

namespace stripehmm::detail {

/// What a profile's text has up to its first node.
struct ProfileHeading {
  Profile profile;  ///< Its name, alphabet and annotation alone.
  std::size_t length = 0;
  std::optional<ScoreDistribution> msv;
  /// The COMPO line, if any, and node 1's match emissions, as they are written: -ln p.
  std::vector<double> composition_nats, first_match_nats;
};

/// Its calls throw Error at a fault, and at any layout but HMMER3's own. The messages are not for
/// users: the caller reads the whole text instead.
class LibraryText {
 public:
  explicit LibraryText(FileWindow file) : file_(std::move(file)) {}

  /// Steps to the next profile. Gives nothing at the end.
  std::optional<ProfileHeading> next();

  /// All of the profile that `next` last gave.
  Profile profile();

 private:
  std::string_view through_first_node();

  FileWindow file_;
  std::uint64_t start_ = 0, end_ = 0;
};

}  // namespace stripehmm::detail
