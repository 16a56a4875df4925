// Runs the library's work without the GIL, in a way that Ctrl-C can always leave.
//
// The work gets a thread of its own, while the caller waits and watches for signals. On one, the
// caller raises at once, and the work ends at its next checkpoint. So the work must own all that it
// uses, and may touch Python only through `on_caller`.
#pragma once

#include <nanobind/nanobind.h>

#include <atomic>
#include <condition_variable>
#include <exception>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <type_traits>
#include <utility>

namespace stripehmm::python {

namespace nb = nanobind;

class Task {
 public:
  /// Call it with the GIL. Throws what `work` throws, or what Python raises meanwhile.
  static void run(std::function<void(Task&)> work);

  /// Ends the work, by an exception, if the caller has left.
  void checkpoint() const;

  /// Has the caller run `request` with the GIL, and waits for that. For one thread at a time.
  void on_caller(const std::function<void()>& request);

 private:
  void serve();

  std::mutex mutex_;
  std::condition_variable changed_;
  std::atomic<bool> abandoned_ = false;
  bool done_ = false;
  std::exception_ptr failure_;
  const std::function<void()>* request_ = nullptr;
};

/// Returns `work(task)`.
template <class Work>
auto run_task(Work work) {
  const auto result = std::make_shared<std::optional<std::invoke_result_t<Work&, Task&>>>();
  Task::run([result, work = std::move(work)](Task& task) mutable { result->emplace(work(task)); });
  return std::move(*result).value();
}

}  // namespace stripehmm::python
