// Every path of a tiny model, listed one by one with no dynamic programming.
#pragma once

#include <cmath>
#include <cstdint>
#include <tuple>
#include <utility>
#include <vector>

#include "stripehmm/model.hpp"
#include "stripehmm/path.hpp"

namespace stripehmm::test {

struct ListedPath {
  Path path;
  double transitions = 1;  ///< The product of their weights, never 0.
  double emissions = 1;    ///< The product of their odds.

  double odds() const { return transitions * emissions; }
};

class PathLister {
 public:
  PathLister(const Model& model, Residues x)
      : model_(model), x_(x), M_(model.length()), flanks_(model.flanks(x.size())) {
    flank({}, 0, 'N');
  }

  std::vector<ListedPath> paths;

 private:
  static ListedPath times(ListedPath so_far, double transition, double emission = 1) {
    so_far.transitions *= transition;
    so_far.emissions *= emission;
    return so_far;
  }

  void flank(const ListedPath& so_far, std::uint32_t i, char state) {
    if (so_far.transitions == 0) return;
    const double loop = state == 'N' ? flanks_.nn : state == 'J' ? flanks_.jj : flanks_.cc;
    if (i < x_.size()) flank(times(so_far, loop, model_.flank[x_[i]]), i + 1, state);
    if (state != 'C') return begin(times(so_far, state == 'N' ? flanks_.nb : flanks_.jb), i);
    if (i == x_.size() && flanks_.ct > 0) paths.push_back(times(so_far, flanks_.ct));
  }

  void begin(ListedPath so_far, std::uint32_t i) {
    so_far.path.hits.push_back({.first_step = so_far.path.steps.size()});
    enter(so_far, model_.transitions[0].mm, State::match, 1, i);
    enter(so_far, model_.transitions[0].md, State::deletion, 1, i);
    so_far.path.hits.back().direct_entry = true;
    for (std::uint32_t k = 1; k <= M_; ++k) {
      enter(so_far, std::exp(model_.log_entry[k]), State::match, k, i);
    }
  }

  void enter(const ListedPath& before, double weight, State state, std::uint32_t k,
             std::uint32_t i) {
    if (before.transitions * weight == 0 || (state != State::deletion && ++i > x_.size())) return;
    ListedPath now = times(before, weight);
    now.path.steps.push_back({state, k, i});
    PathHit& hit = now.path.hits.back();
    ++hit.step_count;
    const Transitions& t = model_.transitions[k];
    if (state == State::insert) {
      now.emissions *= model_.insert_odds(k, x_[i - 1]);
      enter(now, t.im, State::match, k + 1, i);
      return enter(now, t.ii, State::insert, k, i);
    }
    const bool match = state == State::match;
    if (match) {
      now.emissions *= model_.match[k][x_[i - 1]];
      if (hit.first_node == 0) std::tie(hit.first_node, hit.first_residue) = std::pair(k, i);
      std::tie(hit.last_node, hit.last_residue) = std::pair(k, i);
    }
    if (k == M_) return end(now, i);
    enter(now, match ? t.mm : t.dm, State::match, k + 1, i);
    enter(now, match ? t.md : t.dd, State::deletion, k + 1, i);
    if (match) enter(now, t.mi, State::insert, k, i);
    hit.direct_exit = true;
    end(times(now, match ? std::exp(model_.log_exit[k]) : model_.deletes_exit ? 1 : 0), i);
  }

  void end(const ListedPath& so_far, std::uint32_t i) {
    if (so_far.path.hits.back().first_node == 0 && model_.hits == Hits::multi) return;
    flank(times(so_far, flanks_.ec), i, 'C');
    flank(times(so_far, flanks_.ej), i, 'J');
  }

  const Model& model_;
  Residues x_;
  std::size_t M_;
  Flanks flanks_;
};

}  // namespace stripehmm::test
