// The library's one way to use threads.
#pragma once

#include <condition_variable>
#include <cstddef>
#include <deque>
#include <exception>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <thread>
#include <type_traits>
#include <utility>
#include <vector>

#include "stripehmm/error.hpp"
#include "stripehmm/limits.hpp"

namespace stripehmm::detail {

inline void require_threads(std::size_t threads) {
  if (threads >= 1 && threads <= max_threads) return;
  throw Error("the number of threads must be from 1 to " + std::to_string(max_threads));
}

/// For a job whose callers may give 0 for one thread. Throws Error past `max_threads`.
inline std::size_t at_least_one_thread(std::size_t threads) {
  if (threads == 0) return 1;
  require_threads(threads);
  return threads;
}

struct NeverSmall {
  bool operator()(const auto& /*job*/) const { return false; }
};

/// Runs `consume(work(job, worker))` for each job that `produce()` gives, until it gives nullopt.
///
/// `produce` runs on one thread at a time. `work` runs on `threads` threads, the caller's among
/// them, and `worker` is the thread's index. `consume` runs on one thread at a time, in the order
/// of the jobs. At most 4 jobs a thread are in flight. The first exception ends the run and is
/// rethrown. Threads start as jobs come, so a short run starts few or none. Throws Error unless
/// `threads` is within the limits.
///
/// While `is_small(job)` holds, jobs are produced ahead, so that no thread waits for a slow
/// `produce`.
template <class Produce, class Work, class Consume, class IsSmall = NeverSmall>
void run_in_order(std::size_t threads, Produce produce, Work work, Consume consume,
                  IsSmall is_small = {}) {
  using Job = typename std::invoke_result_t<Produce&>::value_type;
  using Result = std::invoke_result_t<Work&, Job&, std::size_t>;

  require_threads(threads);
  std::function<void(std::size_t worker)> run;

  std::mutex mutex;  // Guards all of these. No callback but is_small runs under it.
  std::condition_variable advanced;
  std::deque<Job> waiting;
  std::map<std::size_t, Result> finished;
  std::size_t produced = 0, consumed = 0;
  bool producing = false, exhausted = false;
  std::exception_ptr failure;
  std::vector<std::jthread> others;

  // Not after the run's end, when the caller's thread joins them.
  const auto add_thread = [&] {
    if (failure || exhausted || others.size() + 1 == threads) return;
    others.emplace_back(std::cref(run), others.size() + 1);
  };
  const auto should_produce = [&] {
    if (producing || exhausted || produced - consumed >= 4 * threads) return false;
    return waiting.empty() || (waiting.size() < 2 * threads - 1 && is_small(waiting.back()));
  };
  const auto next_job = [&](std::size_t& number) -> std::optional<Job> {
    std::unique_lock lock(mutex);
    for (;;) {
      advanced.wait(lock,
                    [&] { return failure || exhausted || !waiting.empty() || should_produce(); });
      if (failure) return std::nullopt;
      if (!should_produce()) break;
      producing = true;  // It stays so if produce throws.
      lock.unlock();
      std::optional<Job> job = produce();
      lock.lock();
      if (job) waiting.push_back(std::move(*job));
      produced += job ? 1 : 0;
      exhausted = !job;
      producing = false;
      advanced.notify_all();
      if (waiting.size() > 1) add_thread();
    }
    if (waiting.empty()) return std::nullopt;
    add_thread();                    // To produce the next job.
    if (produced > 1) add_thread();  // So that their number doubles while jobs keep coming.
    number = produced - waiting.size();
    std::optional<Job> job(std::move(waiting.front()));
    waiting.pop_front();
    return job;
  };
  // Only the thread that takes result number `consumed` out of the map can be consuming.
  const auto deliver = [&](std::size_t number, Result result) {
    std::unique_lock lock(mutex);
    finished.emplace(number, std::move(result));
    while (auto next = finished.extract(consumed)) {
      lock.unlock();
      consume(next.mapped());
      lock.lock();
      ++consumed;
      advanced.notify_all();
    }
  };
  run = [&](std::size_t worker) {
    try {
      std::size_t number = 0;
      while (auto job = next_job(number)) deliver(number, work(*job, worker));
    } catch (...) {
      const std::lock_guard lock(mutex);
      if (!failure) failure = std::current_exception();
      advanced.notify_all();
    }
  };
  run(0);
  for (std::jthread& other : others) other.join();
  if (failure) std::rethrow_exception(failure);
}

}  // namespace stripehmm::detail
