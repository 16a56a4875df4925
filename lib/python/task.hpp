// Runs the library's work without the GIL, in a way that Ctrl-C can always leave.
//
// Unless it is brief, the work gets a thread of its own, while the caller waits and watches for
// signals. On one, the caller raises at once, and the work ends at its next checkpoint. So the work
// must own all that it uses, and may touch Python only through `on_caller`.
#pragma once

#include <nanobind/nanobind.h>

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <exception>
#include <functional>
#include <limits>
#include <memory>
#include <mutex>
#include <optional>
#include <type_traits>
#include <utility>

namespace stripehmm::python {

namespace nb = nanobind;

/// In a module that is loaded at run time, a thread's first exception allocates the thread's record
/// of exceptions, and glibc ends the process if that fails. This allocates it while there is room.
inline void prepare_to_throw() { [[maybe_unused]] const auto none = std::current_exception(); }

/// As `nb::gil_scoped_release`, which aborts the process if the interpreter ends meanwhile.
class WithoutGil {
 public:
  WithoutGil() : state_(PyEval_SaveThread()) { prepare_to_throw(); }
  WithoutGil(const WithoutGil&) = delete;
  ~WithoutGil();

 private:
  PyThreadState* state_;
};

/// Roughly how long a job is, in cells of its matrices. Default: not known, so it may be long.
struct Effort {
  double cells = std::numeric_limits<double>::infinity();

  /// Even the reference is done before Ctrl-C is missed.
  bool brief() const { return cells <= 2e6; }
  /// How many of `allowed` threads would do more work than it takes to start them.
  std::size_t threads(std::size_t allowed) const;
};

class Task {
 public:
  /// Call it with the GIL. Throws what `work` throws, or what Python raises meanwhile.
  static void run(std::function<void(Task&)> work);

  /// Ends the work, by an exception, if the caller has left.
  void checkpoint() const;

  /// Has the caller run `request` with the GIL, and waits for that. For one thread at a time, and
  /// not for brief work.
  void on_caller(const std::function<void()>& request);

 private:
  void serve();
  void abandon();

  std::mutex mutex_;
  std::condition_variable changed_;
  std::atomic<bool> abandoned_ = false;
  bool done_ = false;
  std::exception_ptr failure_;
  const std::function<void()>* request_ = nullptr;
};

/// Returns `work(task)`.
template <class Work>
auto run_task(Effort effort, Work work) {
  if (effort.brief()) {
    const WithoutGil released;
    Task task;
    return work(task);
  }
  const auto result = std::make_shared<std::optional<std::invoke_result_t<Work&, Task&>>>();
  Task::run([result, work = std::move(work)](Task& task) mutable { result->emplace(work(task)); });
  return std::move(*result).value();
}

}  // namespace stripehmm::python
