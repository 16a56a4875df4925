// Reads HMMER3, HMMER2 and bracket profiles. See docs/formats.md.
// A bad file throws Error, naming the file, the line, the profile and the cause.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "stripehmm/export.hpp"
#include "stripehmm/profile.hpp"
#include "stripehmm/source.hpp"

namespace stripehmm {

namespace detail {
class TextStream;
}

/// The text of one profile, not yet parsed.
struct STRIPEHMM_API ProfileBlock {
  std::string text;
  std::string file;
  std::uint64_t first_line = 1;

  /// May be called from any thread.
  Profile parse() const;
};

/// Streams profiles, holding one at a time. A file may mix formats, and must have a profile. For
/// one thread at a time, and of no use after an Error. Time is linear in the text.
class STRIPEHMM_API ProfileReader {
 public:
  explicit ProfileReader(const Source& source);
  ProfileReader(ProfileReader&&) noexcept;
  ProfileReader& operator=(ProfileReader&&) noexcept;
  ~ProfileReader();

  /// The next profile, or nothing at the end.
  std::optional<Profile> next();

  /// The cheap part of `next`, for callers that parse on other threads.
  std::optional<ProfileBlock> next_block();

 private:
  std::unique_ptr<detail::TextStream> stream_;
  bool started_ = false;
};

/// Every profile of a source, parsed on 1 to `max_threads` threads.
STRIPEHMM_API std::vector<Profile> read_profiles(const Source& source, std::size_t threads = 1);

/// The only profile of a source. Throws Error if there are more.
STRIPEHMM_API Profile read_profile(const Source& source);

}  // namespace stripehmm
