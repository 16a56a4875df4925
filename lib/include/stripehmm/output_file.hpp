#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "stripehmm/export.hpp"

namespace stripehmm {

/// An output that appears whole or not at all. Text goes to a temporary file, which takes the
/// path's place on `commit`; without a commit, a file that was there stays as it was. The new file
/// takes its permissions and, if it may, its owner and group. A symbolic link is followed. Standard
/// output (`-`), a pipe or a device is written directly. A path that ends in `.gz` is compressed.
/// Every failure throws Error. For one thread at a time.
class STRIPEHMM_API OutputFile {
 public:
  /// Refuses a path that is the same file as one of `inputs`, where `-` is standard input.
  explicit OutputFile(const std::string& path, const std::vector<std::string>& inputs = {});
  OutputFile(OutputFile&&) noexcept;
  OutputFile& operator=(OutputFile&&) noexcept;
  ~OutputFile();

  /// Whether `commit` puts a new file in the path's place. If not, text is written directly.
  bool replaces() const;

  void write(std::string_view text);

  /// Writes out all that is buffered. With several outputs, flush them all before the first commit,
  /// so that a full disk leaves none.
  void flush();

  /// Nothing may be written after it.
  void commit();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace stripehmm
