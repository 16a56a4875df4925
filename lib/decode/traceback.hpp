// The one walk from C in the last row back to N. A chooser says where each state came from:
//
//   bool c_from_end(i), j_from_end(i), b_from_n(i)
//   Exit before_end(i)
//   Origin before_match(i, k), before_insert(i, k), before_deletion(i, k)
//   bool direct_entry(k)
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "stripehmm/path.hpp"

namespace stripehmm::decode {

enum class Origin : std::uint8_t { match, insert, deletion, begin };

/// The cell from which a hit went to E.
struct Exit {
  Origin state = Origin::match;
  std::uint32_t node = 0;
  bool by_wing = false;  ///< Through D_(node+1) .. D_M.
};

/// Calls `visit(state, k)` for the match and delete states in the order in which HMMER's four-lane
/// vectors offer them to E.
template <class Visit>
void for_each_exit(std::size_t M, Visit visit) {
  const std::size_t Q = std::max<std::size_t>(2, (M + 3) / 4);
  for (std::size_t q = 1; q <= Q; ++q) {
    for (const Origin state : {Origin::match, Origin::deletion}) {
      for (std::size_t k = q; k <= M; k += Q) visit(state, static_cast<std::uint32_t>(k));
    }
  }
}

/// Appends the steps of the hit that ends in row i, last first. Returns the row of its B.
template <class Chooser>
std::uint32_t trace_hit(Chooser& chooser, std::uint32_t M, std::uint32_t i, Path& path) {
  PathHit hit{.first_step = path.steps.size()};
  const Exit exit = chooser.before_end(i);
  hit.direct_exit = !exit.by_wing && exit.node < M;
  if (exit.by_wing) {
    for (std::uint32_t k = M; k > exit.node; --k) path.steps.push_back({State::deletion, k, i});
  }

  std::uint32_t k = exit.node;
  Origin state = exit.state;
  for (; state == Origin::deletion; --k) {
    path.steps.push_back({State::deletion, k, i});
    state = chooser.before_deletion(i, k);
  }
  hit.last_node = k;
  hit.last_residue = i;
  while (state != Origin::begin) {
    path.steps.push_back({static_cast<State>(state), k, i});
    if (state == Origin::match) {
      state = chooser.before_match(i--, k--);
    } else if (state == Origin::insert) {
      state = chooser.before_insert(i--, k);
    } else {
      state = chooser.before_deletion(i, k--);
    }
  }
  hit.first_node = k + 1;
  hit.first_residue = i + 1;
  hit.direct_entry = chooser.direct_entry(hit.first_node);
  for (; !hit.direct_entry && k >= 1; --k) path.steps.push_back({State::deletion, k, i});

  hit.step_count = path.steps.size() - hit.first_step;
  path.hits.push_back(hit);
  return i;
}

/// Replaces `path`. The chooser's matrix must hold a path with a match.
template <class Chooser>
void trace_back(Chooser& chooser, std::size_t M, std::size_t L, Path& path) {
  path.steps.clear();
  path.hits.clear();
  auto i = static_cast<std::uint32_t>(L);
  while (!chooser.c_from_end(i)) --i;
  while (true) {
    i = trace_hit(chooser, static_cast<std::uint32_t>(M), i, path);
    if (chooser.b_from_n(i)) break;
    while (!chooser.j_from_end(i)) --i;
  }
  std::reverse(path.steps.begin(), path.steps.end());
  std::reverse(path.hits.begin(), path.hits.end());
  for (PathHit& hit : path.hits) {
    hit.first_step = path.steps.size() - hit.first_step - hit.step_count;
  }
}

}  // namespace stripehmm::decode
