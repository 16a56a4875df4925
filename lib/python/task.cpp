#include "task.hpp"

#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <thread>

namespace stripehmm::python {
namespace {

struct Abandoned {};

constexpr std::chrono::milliseconds signal_interval{50}, time_to_end{200};

}  // namespace

// Before 3.14, Python ends a daemon thread that asks for the GIL too late with pthread_exit, whose
// unwinding cannot pass this frame. So the thread waits for the process to end, as it does in 3.14.
WithoutGil::~WithoutGil() {
  try {
    PyEval_RestoreThread(state_);
  } catch (...) {
    for (;;) ::pause();
  }
}

std::size_t Effort::threads(std::size_t allowed) const {
  return static_cast<std::size_t>(std::clamp(cells / 1e6, 1.0, static_cast<double>(allowed)));
}

void Task::run(std::function<void(Task&)> work) {
  const auto task = std::make_shared<Task>();
  std::thread thread([task, work = std::move(work)] {
    prepare_to_throw();
    try {
      work(*task);
    } catch (...) {
      task->failure_ = std::current_exception();
    }
    const std::lock_guard lock(task->mutex_);
    task->done_ = true;
    task->changed_.notify_all();
  });
  try {
    task->serve();
  } catch (...) {
    thread.detach();
    task->abandon();
    throw;
  }
  thread.join();
  if (task->failure_) std::rethrow_exception(task->failure_);
}

void Task::abandon() {
  const WithoutGil released;
  std::unique_lock lock(mutex_);
  abandoned_ = true;
  changed_.notify_all();
  changed_.wait_for(lock, time_to_end, [this] { return done_; });
}

void Task::serve() {
  for (;;) {
    const std::function<void()>* request = nullptr;
    {
      const WithoutGil released;
      std::unique_lock lock(mutex_);
      changed_.wait_for(lock, signal_interval, [this] { return done_ || request_; });
      if (done_) return;
      request = request_;
    }
    if (PyErr_CheckSignals() != 0) throw nb::python_error();
    if (!request) continue;
    (*request)();
    const std::lock_guard lock(mutex_);
    request_ = nullptr;
    changed_.notify_all();
  }
}

void Task::checkpoint() const {
  if (abandoned_) throw Abandoned{};
}

void Task::on_caller(const std::function<void()>& request) {
  std::unique_lock lock(mutex_);
  request_ = &request;
  changed_.notify_all();
  changed_.wait(lock, [this] { return !request_ || abandoned_; });
  checkpoint();
}

}  // namespace stripehmm::python
