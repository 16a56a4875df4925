// Reads pieces of a large file at any place.
#pragma once

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>

#include "io/descriptor.hpp"

namespace stripehmm::detail {

class FileWindow {
 public:
  explicit FileWindow(const std::string& path)
      : descriptor_(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK)) {
    if (::fstat(descriptor_.get(), &status_) != 0) status_ = {};
  }

  /// Whether it is a regular file, and could be opened.
  explicit operator bool() const { return S_ISREG(status_.st_mode); }
  const struct stat& status() const { return status_; }
  std::uint64_t size() const { return static_cast<std::uint64_t>(status_.st_size); }

  /// `count` bytes, or fewer at the file's end or an error. They last until the next call.
  std::string_view view(std::uint64_t position, std::size_t count) {
    if (position >= size()) return {};
    count = std::min<std::uint64_t>(count, size() - position);
    if (position < start_ || position + count > start_ + held_) {
      const std::size_t wanted = count + read_ahead;
      if (bytes_.size() < wanted) bytes_.resize(wanted);
      const auto got =
          ::pread(descriptor_.get(), bytes_.data(), wanted, static_cast<off_t>(position));
      start_ = position;
      held_ = got < 0 ? 0 : static_cast<std::size_t>(got);
    }
    return std::string_view(bytes_.data(), held_).substr(position - start_, count);
  }

 private:
  // The small fields that follow a large one then take no system call of their own.
  static constexpr std::size_t read_ahead = 256;

  Descriptor descriptor_;
  struct stat status_ {};
  std::string bytes_;
  std::uint64_t start_ = 0;
  std::size_t held_ = 0;
};

}  // namespace stripehmm::detail
