#include "task.hpp"

#include <chrono>
#include <thread>

namespace stripehmm::python {
namespace {

struct Abandoned {};

constexpr std::chrono::milliseconds signal_interval{50}, time_to_end{200};

}  // namespace

void Task::run(std::function<void(Task&)> work) {
  const auto task = std::make_shared<Task>();
  std::thread([task, work = std::move(work)] {
    try {
      work(*task);
    } catch (...) {
      task->failure_ = std::current_exception();
    }
    const std::lock_guard lock(task->mutex_);
    task->done_ = true;
    task->changed_.notify_all();
  }).detach();
  try {
    task->serve();
  } catch (...) {
    std::unique_lock lock(task->mutex_);
    task->abandoned_ = true;
    task->changed_.notify_all();
    task->changed_.wait_for(lock, time_to_end, [&] { return task->done_; });
    throw;
  }
  if (task->failure_) std::rethrow_exception(task->failure_);
}

void Task::serve() {
  for (;;) {
    const std::function<void()>* request = nullptr;
    {
      const nb::gil_scoped_release released;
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
