#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <memory>
#include <string>
#include <string_view>

#include "io/bytes.hpp"
#include "stripehmm/source.hpp"

namespace stripehmm::detail {

/// Memory from malloc, since realloc grows a chromosome's buffer with no second copy.
struct Free {
  void operator()(char* memory) const { std::free(memory); }
};
using Buffer = std::unique_ptr<char, Free>;

/// A window that slides over a source's text, in which every line ends in '\n' and no byte is 0.
class TextStream {
 public:
  /// `name_record` finds, for a message, the last record in the window's text.
  using NameRecord = std::string (*)(std::string_view text);

  explicit TextStream(const Source& source, NameRecord name_record = nullptr);
  TextStream(std::unique_ptr<Bytes> bytes, std::string file, NameRecord name_record = nullptr);

  const std::string& file() const { return file_; }
  /// The number of the line in which the window starts.
  std::uint64_t line() const { return line_; }
  /// It lasts until the next call that is not const.
  std::string_view text() const { return {buffer_.get() + begin_, end_ - begin_}; }

  /// Widens the window. Returns false at the end of the source.
  bool fill();
  /// Widens the window to `size` bytes or more. Returns false if the source ends first.
  bool fill_to(std::size_t size);
  /// The line that starts at `offset`, without its end. Throws Error if it is past the limit.
  std::string_view line_at(std::size_t offset);
  /// As `Bytes::look_ahead`, for what follows the window. Its line ends are as in the file.
  void look_ahead(std::size_t least, const Bytes::Viewer& view) const {
    bytes_->look_ahead(least, view);
  }

  /// Moves the window's start.
  void skip(std::size_t count);
  /// Skips white space, byte-order marks and lines that start with one of `comments`. Returns
  /// false if nothing else is left.
  bool skip_filler(std::string_view comments);
  /// Skips `count` bytes and hands them over.
  Buffer take(std::size_t count);

  /// Throws Error, naming the line at `offset` and the record that it is in.
  [[noreturn]] void fail(std::size_t offset, std::string_view cause) const;

 private:
  std::size_t unify_line_ends(char* text, std::size_t size);

  std::unique_ptr<Bytes> bytes_;
  std::string file_;
  NameRecord name_record_;
  Buffer buffer_;
  std::size_t begin_ = 0, end_ = 0, capacity_ = 0;
  std::uint64_t line_ = 1;
  bool after_return_ = false, ended_ = false;
};

}  // namespace stripehmm::detail
