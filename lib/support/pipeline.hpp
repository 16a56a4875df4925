// The library's one way to use threads.
#pragma once

#include <condition_variable>
#include <cstddef>
#include <exception>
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

/// Runs `consume(work(job, worker))` for each job that `produce()` gives, until it gives nullopt.
///
/// `produce` runs on one thread at a time. `work` runs on `threads` threads, the caller's among
/// them, and `worker` is the thread's index. `consume` runs on one thread at a time, in the order
/// of the jobs. At most 4 jobs a thread are in flight. The first exception ends the run and is
/// rethrown.
template <class Produce, class Work, class Consume>
void run_in_order(std::size_t threads, Produce produce, Work work, Consume consume) {
  using Job = typename std::invoke_result_t<Produce&>::value_type;
  using Result = std::invoke_result_t<Work&, Job&, std::size_t>;

  std::mutex input;  // Guards produce, produced and exhausted.
  std::size_t produced = 0;
  bool exhausted = false;

  std::mutex output;  // Guards the rest.
  std::condition_variable advanced;
  std::map<std::size_t, Result> finished;
  std::size_t consumed = 0;
  std::exception_ptr failure;

  const auto next_job = [&](std::size_t& number) -> std::optional<Job> {
    const std::lock_guard reading(input);
    if (exhausted) return std::nullopt;
    {
      std::unique_lock lock(output);
      advanced.wait(lock, [&] { return failure || produced - consumed < 4 * threads; });
      if (failure) return std::nullopt;
    }
    exhausted = true;  // It stays so if produce throws.
    std::optional<Job> job = produce();
    exhausted = !job;
    number = produced++;
    return job;
  };
  // Only the thread that takes result number `consumed` out of the map can be consuming.
  const auto deliver = [&](std::size_t number, Result result) {
    std::unique_lock lock(output);
    finished.emplace(number, std::move(result));
    while (auto next = finished.extract(consumed)) {
      lock.unlock();
      consume(next.mapped());
      lock.lock();
      ++consumed;
      advanced.notify_all();
    }
  };
  const auto fail = [&] {
    const std::lock_guard lock(output);
    if (!failure) failure = std::current_exception();
    advanced.notify_all();
  };
  const auto run = [&](std::size_t worker) {
    try {
      std::size_t number = 0;
      while (auto job = next_job(number)) deliver(number, work(*job, worker));
    } catch (...) {
      fail();
    }
  };
  {
    std::vector<std::jthread> others;
    try {
      for (std::size_t worker = 1; worker < threads; ++worker) others.emplace_back(run, worker);
    } catch (...) {
      fail();
    }
    run(0);
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace stripehmm::detail
