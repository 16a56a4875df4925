#pragma once

#include <atomic>
#include <mutex>
#include <optional>

namespace stripehmm::detail {

/// A value that the first thread to need it makes, while the others wait. If that throws, the next
/// thread tries again.
template <class T>
class Once {
 public:
  template <class Make>
  const T& get(Make make) const {
    if (!ready_.load(std::memory_order_acquire)) {
      const std::lock_guard lock(mutex_);
      if (!value_) value_.emplace(make());
      ready_.store(true, std::memory_order_release);
    }
    return *value_;
  }

 private:
  mutable std::atomic<bool> ready_ = false;
  mutable std::mutex mutex_;
  mutable std::optional<T> value_;
};

}  // namespace stripehmm::detail
