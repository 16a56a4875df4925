// Words, numbers and lines of text in memory. Nothing here depends on the locale.
#pragma once

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace stripehmm::detail {

inline constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";

/// White space, and every other control character with it.
constexpr bool is_blank(char symbol) { return static_cast<unsigned char>(symbol) <= ' '; }

constexpr std::string_view trim_front(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  return text;
}

constexpr std::string_view trim(std::string_view text) {
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return trim_front(text);
}

/// Takes the first word off `text`. It is empty if there is none.
constexpr std::string_view take_word(std::string_view& text) {
  text = trim_front(text);
  const std::string_view word(text.begin(), std::find_if(text.begin(), text.end(), is_blank));
  text.remove_prefix(word.size());
  return word;
}

/// Takes the first line off `text`, with its line end, and returns it without.
constexpr std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(line.size() + 1, text.size()));
  return line;
}

/// The finite number that is the whole of `word`, if it is one.
template <class T>
std::optional<T> to_number(std::string_view word) {
  if (word.starts_with('+')) word.remove_prefix(1);
  T value{};
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), value);
  if (error != std::errc{} || end != word.data() + word.size() || !std::isfinite(value)) return {};
  return value;
}

bool equal_in_any_case(std::string_view a, std::string_view b);

/// As std::count_if, which does not vectorise as well as these byte-wide counters.
template <class Test>
std::uint64_t count_bytes(std::string_view text, Test test) {
  std::uint64_t total = 0;
  while (!text.empty()) {
    const std::string_view part = text.substr(0, 240);
    std::uint8_t count = 0;
    for (const char symbol : part) count += test(symbol) ? 1 : 0;
    total += count;
    text.remove_prefix(part.size());
  }
  return total;
}

std::uint64_t count_line_ends(std::string_view text);

/// `text` with `filler` for each blank: ' ' keeps it to a line and a column, '_' to a word.
std::string replace_blanks(std::string_view text, char filler);

/// Readers of a tab-separated table take a field that starts with `"` for a quoted one.
constexpr bool needs_quotes(std::string_view field) { return field.starts_with('"'); }

/// `text` as one field of such a table, quoted as in CSV if it needs to be.
std::string tsv_field(std::string_view text);

/// A user's text for a message: in quotes, escaped and cut short.
std::string quoted(std::string_view text);

/// "WHAT is longer than the limit of LIMIT UNITS".
std::string too_long(std::string_view what, std::size_t limit, std::string_view units);

/// What a file that starts with `text` seems to be, as a clause to end a message, or nothing.
std::string describe_format(std::string_view text);
/// The same, for the formats that are not text.
std::string describe_binary(std::string_view text);

/// Where in a file something is.
struct Place {
  std::string_view file;
  std::uint64_t line = 0;
  std::string_view kind;  ///< Of record: "profile" or "sequence".
  std::string_view record;

  /// "FILE: line N: KIND "RECORD": CAUSE".
  std::string message(std::string_view cause) const;
  [[noreturn]] void fail(std::string_view cause) const;
};

/// The lines of a profile's text, less blank ones and comments.
class Lines {
 public:
  Lines(std::string_view text, std::string_view file, std::uint64_t first_line = 1)
      : place{file, first_line - 1, "profile"}, text_(text) {}

  /// Trimmed, and empty at the end.
  std::string_view next();
  /// Whether the last line had no line end.
  bool ended_mid_line() const { return mid_line_; }

  /// Of the last line.
  Place place;

 private:
  std::string_view text_;
  bool mid_line_ = false;
};

}  // namespace stripehmm::detail
