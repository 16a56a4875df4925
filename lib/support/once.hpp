#pragma once

#include <exception>
#include <mutex>
#include <optional>

namespace stripehmm::detail {

/// A value that the first thread to ask for it makes. If that throws, every call throws the same.
template <class T>
class Once {
 public:
  template <class Make>
  const T& get(Make make) {
    const std::lock_guard lock(mutex_);
    if (fault_) std::rethrow_exception(fault_);
    try {
      return value_ ? *value_ : value_.emplace(make());
    } catch (...) {
      fault_ = std::current_exception();
      throw;
    }
  }

 private:
  std::mutex mutex_;
  std::optional<T> value_;
  std::exception_ptr fault_;
};

}  // namespace stripehmm::detail
