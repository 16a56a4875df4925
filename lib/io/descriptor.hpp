#pragma once

#include <unistd.h>

#include <cerrno>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

#include "stripehmm/error.hpp"

namespace stripehmm::detail {

/// Owns a file descriptor, or -1.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(other.release()) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor() {
    if (number_ >= 0) ::close(number_);
  }

  int get() const { return number_; }
  int release() { return std::exchange(number_, -1); }
  explicit operator bool() const { return number_ >= 0; }

 private:
  int number_;
};

/// Throws "FILE: cannot ACTION: what errno says".
[[noreturn]] inline void fail_system(const std::string& file, std::string_view action) {
  const std::string cause = std::generic_category().message(errno);
  throw Error(file + ": cannot " + std::string(action) + ": " + cause);
}

}  // namespace stripehmm::detail
