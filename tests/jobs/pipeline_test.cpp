#include "support/pipeline.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <atomic>
#include <latch>
#include <memory>
#include <numeric>
#include <stdexcept>

namespace stripehmm::detail {
namespace {

enum class Stage { none, produce, work, consume };

// Passes the numbers below 500 through, and throws at 250 in the stage `faulty`.
std::vector<int> run(std::size_t threads, bool small, Stage faulty) {
  const auto pass = [&](Stage stage, int n) {
    if (stage == faulty && n == 250) throw std::runtime_error("planted");
    if (n % 7 == 0) std::this_thread::yield();
    return n;
  };
  int next = 0;
  std::atomic<std::size_t> in_flight = 0;
  std::size_t most = 0;
  std::vector<int> seen;
  run_in_order(
      threads,
      [&]() -> std::optional<std::unique_ptr<int>> {
        if (next == 500) return std::nullopt;
        most = std::max(most, ++in_flight);
        return std::make_unique<int>(pass(Stage::produce, next++));
      },
      [&](const std::unique_ptr<int>& job, std::size_t) { return pass(Stage::work, *job); },
      [&](int n) {
        seen.push_back(pass(Stage::consume, n));
        --in_flight;
      },
      [&](const auto&) { return small; });
  CHECK(most <= 4 * threads);
  return seen;
}

TEST_CASE("the pipeline keeps order and its bound, and ends at a fault in any stage") {
  std::vector<int> expected(500);
  std::iota(expected.begin(), expected.end(), 0);
  for (const std::size_t threads : {1, 2, 9}) {
    for (const bool small : {false, true}) {
      CHECK(run(threads, small, Stage::none) == expected);
      for (const Stage stage : {Stage::produce, Stage::work, Stage::consume}) {
        CHECK_THROWS_WITH(run(threads, small, stage), "planted");
      }
    }
  }
}

TEST_CASE("the pipeline starts threads as jobs need them, and refuses to run on none") {
  // Each job waits for all the others, so they must have a thread each.
  const auto highest_worker = [](std::size_t threads, std::ptrdiff_t jobs, bool small) {
    std::latch all_working(jobs);
    std::size_t highest = 0;
    run_in_order(
        threads, [&] { return jobs-- > 0 ? std::optional(0) : std::nullopt; },
        [&](int /*job*/, std::size_t worker) {
          all_working.arrive_and_wait();
          return worker;
        },
        [&](std::size_t worker) { highest = std::max(highest, worker); },
        [&](int /*job*/) { return small; });
    return highest;
  };
  CHECK(highest_worker(max_threads, 1, true) == 0);
  for (const bool small : {false, true}) {
    CHECK(highest_worker(5, 5, small) == 4);
    CHECK(highest_worker(max_threads, 5, small) <= 3 * 5);
  }
  CHECK_THROWS_AS(highest_worker(0, 1, false), Error);
}

}  // namespace
}  // namespace stripehmm::detail
