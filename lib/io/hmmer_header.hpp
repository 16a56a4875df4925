// What HMMER2 and HMMER3 files have in common.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string_view>

#include "io/text.hpp"
#include "stripehmm/profile.hpp"

namespace stripehmm::detail {

/// The words of one line.
class Fields {
 public:
  Fields(std::string_view line, const Lines& lines) : rest_(line), lines_(&lines) {}

  /// The next word. Throws Error, naming `what`, if there is none.
  std::string_view word(std::string_view what) {
    const std::string_view next = take_word(rest_);
    if (next.empty()) fail(what, next);
    return next;
  }
  template <class T>
  T number(std::string_view what) {
    const std::string_view next = take_word(rest_);
    const std::optional<T> value = to_number<T>(next.substr(0, next.find_last_not_of(';') + 1));
    if (!value) fail(what, next);
    return *value;
  }
  std::string_view rest() const { return trim_front(rest_); }
  void skip(std::size_t bytes) { rest_ = rest().substr(bytes); }
  /// Throws Error unless only a comment is left.
  void require_end() const;

  /// Throws "expected WHAT, found FOUND".
  [[noreturn]] void fail(std::string_view what, std::string_view found) const;

 private:
  std::string_view rest_;
  const Lines* lines_;
};

struct HmmerHeader {
  std::size_t length = 0;
  /// Which annotation columns mean anything.
  bool map = false, consensus = false, reference = false, mask = false, structure = false;
};

/// Reads from after the version line to the end of the captions. `other_tag` gets each line whose
/// tag is not common to the two formats.
HmmerHeader read_hmmer_header(Lines& lines, Profile& profile,
                              const std::function<void(std::string_view, Fields&)>& other_tag);

/// The next line. Throws Error if there is none.
Fields next_fields(Lines& lines);

/// The first line of node k, after its number.
Fields start_node(Lines& lines, std::size_t k, std::size_t length);

/// Reads the closing `//`.
void read_terminator(Lines& lines, std::size_t length);

/// Each reads one profile, from after its version line. `version` is the letter of "HMMER3/f".
Profile read_hmmer3(Lines& lines, char version);
Profile read_hmmer2(Lines& lines);

}  // namespace stripehmm::detail
