// Tracebacks through a Forward or a Viterbi matrix, in which each option weighs what it adds to the
// recurrence. They read the matrix through a type with
//
//   static constexpr bool logarithmic;
//   Row row(i);                          with match(k), insert(k), deletion(k) and begin()
//   const FlankOptions& flanks(i);
//
// Only values of one row are ever compared, so each row may have a unit of its own.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include "decode/logs.hpp"
#include "decode/silent.hpp"
#include "decode/target.hpp"
#include "decode/traceback.hpp"

namespace stripehmm::decode {

/// The share of the first option of each choice outside the core, in one row.
struct FlankOptions {
  double c_loops = 0;  ///< C came from C, not from E.
  double j_loops = 0;  ///< J came from J, not from E.
  double b_from_n = 1;
};

/// The weights that leave each node, as plain numbers or as logs.
struct NodeWeights {
  Transitions t;
  double next_entry = 0;  ///< From B to M_(k+1), wing included.
  double match_exit = 0, deletion_exit = 0;
};

std::vector<NodeWeights> log_weights(const Model& model, const Routes& routes, Algorithm algorithm);

/// Weighs the options of each core state, and lets `Derived::pick` take one.
template <class Rows, class Derived>
class WeighingChooser {
 public:
  WeighingChooser(Rows& rows, const Target& target, std::span<const NodeWeights> weights)
      : rows_(rows), target_(target), weights_(weights) {}

  Origin before_match(std::size_t i, std::size_t k) {
    constexpr std::array origins{Origin::begin, Origin::match, Origin::insert, Origin::deletion};
    const auto row = rows_.row(i - 1);
    const NodeWeights& w = weights_[k - 1];
    return pick(origins, {times(row.begin(), w.next_entry), times(row.match(k - 1), w.t.mm),
                          times(row.insert(k - 1), w.t.im), times(row.deletion(k - 1), w.t.dm)});
  }

  Origin before_insert(std::size_t i, std::size_t k) {
    const auto row = rows_.row(i - 1);
    const Transitions& t = weights_[k].t;
    return pick(std::array{Origin::match, Origin::insert},
                {times(row.match(k), t.mi), times(row.insert(k), t.ii)});
  }

  Origin before_deletion(std::size_t i, std::size_t k) {
    const auto row = rows_.row(i);
    const Transitions& t = weights_[k - 1].t;
    return pick(std::array{Origin::match, Origin::deletion},
                {times(row.match(k - 1), t.md), times(row.deletion(k - 1), t.dd)});
  }

 protected:
  static double times(double a, double b) { return Rows::logarithmic ? a + b : a * b; }

  /// Calls `visit(exit, weight)` for each option of E in row i.
  template <class Visit>
  void weigh_exits(std::size_t i, Visit visit) {
    const auto row = rows_.row(i);
    for_each_exit(target_.model.length(), [&](Origin state, std::uint32_t k) {
      visit(Exit{state, k}, state == Origin::match
                                ? times(row.match(k), weights_[k].match_exit)
                                : times(row.deletion(k), weights_[k].deletion_exit));
    });
  }

  Rows& rows_;
  const Target& target_;

 private:
  template <std::size_t N>
  Origin pick(const std::array<Origin, N>& origins, const std::array<double, N>& weights) {
    return static_cast<Derived*>(this)->pick(origins, weights);
  }

  std::span<const NodeWeights> weights_;
};

/// Takes the heaviest option, from a logarithmic Viterbi matrix.
template <class Rows>
class BestChooser : public WeighingChooser<Rows, BestChooser<Rows>> {
 public:
  using WeighingChooser<Rows, BestChooser>::WeighingChooser;

  bool c_from_end(std::size_t i) { return this->rows_.flanks(i).c_loops <= 0.5; }
  bool j_from_end(std::size_t i) { return this->rows_.flanks(i).j_loops <= 0.5; }
  bool b_from_n(std::size_t i) { return this->rows_.flanks(i).b_from_n >= 0.5; }

  bool direct_entry(std::size_t k) const {
    const Route& route = this->target_.routes.entry[k];
    return route.direct > route.wing;
  }

  Exit before_end(std::size_t i) {
    Exit best;
    double heaviest = log_zero;
    this->weigh_exits(i, [&](Exit exit, double weight) {
      if (weight <= heaviest) return;
      heaviest = weight;
      best = exit;
    });
    return best;
  }

  template <std::size_t N>
  static Origin pick(const std::array<Origin, N>& origins, const std::array<double, N>& weights) {
    return origins[std::max_element(weights.begin(), weights.end()) - weights.begin()];
  }
};

/// Takes the first option whose cumulative share exceeds a uniform draw, from a Forward matrix.
template <class Rows>
class RandomChooser : public WeighingChooser<Rows, RandomChooser<Rows>> {
 public:
  RandomChooser(Rows& rows, const Target& target, std::span<const NodeWeights> weights,
                Random& random)
      : WeighingChooser<Rows, RandomChooser>(rows, target, weights),
        random_(random),
        sums_(std::min(target.length() + 1, 1 + remembered_nodes / target.model.length())) {
    for_each_exit(target.model.length(), [&](Origin state, std::uint32_t k) {
      exits_.push_back({state, k});
    });
  }

  bool c_from_end(std::size_t i) { return random_.uniform() >= this->rows_.flanks(i).c_loops; }
  bool j_from_end(std::size_t i) { return random_.uniform() >= this->rows_.flanks(i).j_loops; }
  bool b_from_n(std::size_t i) { return random_.uniform() < this->rows_.flanks(i).b_from_n; }

  /// Draws only where there are two routes, which HMMER never has.
  bool direct_entry(std::size_t k) {
    const Route& route = this->target_.routes.entry[k];
    if (route.wing == log_zero || route.direct == log_zero) return route.wing == log_zero;
    return random_.uniform() < route.direct_share;
  }

  Exit before_end(std::size_t i) {
    ExitSums& row = sums_[i % sums_.size()];
    if (row.i != i) {
      row.i = i;
      row.sums.resize(exits_.size());
      auto next = row.sums.begin();
      this->weigh_exits(i, [&](Exit, double weight) { *next++ = weight; });
      accumulate(row.sums);
    }
    const double drawn = random_.uniform() * row.sums.back();
    return exits_[std::upper_bound(row.sums.begin(), row.sums.end() - 1, drawn) - row.sums.begin()];
  }

  template <std::size_t N>
  Origin pick(const std::array<Origin, N>& origins, std::array<double, N> weights) {
    accumulate(weights);
    const double drawn = random_.uniform() * weights.back();
    // Branches, and no indexing: the guess that a match follows a match lets steps overlap.
    if (drawn < weights[0]) return origins[0];
    if constexpr (N == 4) {
      if (drawn < weights[1]) return origins[1];
      if (drawn < weights[2]) return origins[2];
    }
    return origins[N - 1];
  }

 private:
  /// Paths end their hits in the same few rows, so the running sums of E's options are kept.
  struct ExitSums {
    std::size_t i = 0;
    std::vector<double> sums;
  };
  static constexpr std::size_t remembered_nodes = 1 << 20;

  /// Turns weights into plain running sums.
  template <class Weights>
  static void accumulate(Weights& weights) {
    if constexpr (Rows::logarithmic) {
      const double heaviest = *std::max_element(weights.begin(), weights.end());
      for (double& weight : weights) weight = share(weight, heaviest);
    }
    double sum = weights[0];
    for (std::size_t n = 1; n < weights.size(); ++n) weights[n] = sum += weights[n];
  }

  Random& random_;
  std::vector<Exit> exits_;
  std::vector<ExitSums> sums_;
};

/// `core_log_odds` is the matrix's own score, which leaves out the silent paths.
template <class Rows>
ViterbiPath best_path(Rows& rows, const Target& target, std::span<const NodeWeights> weights,
                      double core_log_odds) {
  ViterbiPath best = SilentPaths(target).best();
  if (core_log_odds > best.log_odds) {
    BestChooser<Rows> chooser(rows, target, weights);
    trace_back(chooser, target.model.length(), target.length(), best.path);
    best.log_odds = core_log_odds;
  }
  return best;
}

/// What `sample_paths` was asked for.
struct Draws {
  std::size_t count;
  Random& random;
  const std::function<void(const Path&)>& take;
};

/// Returns the log odds with the silent paths.
template <class Rows>
double draw_paths(Rows& rows, const Target& target, std::span<const NodeWeights> weights,
                  double core_log_odds, const Draws& draws) {
  const SilentPaths silent(target);
  const double log_odds = log_add(core_log_odds, silent.log_odds());
  if (log_odds == log_zero) return log_odds;

  const double silent_share = share(silent.log_odds(), log_odds);
  const bool may_be_silent = target.routes.log_silent > log_zero;
  RandomChooser<Rows> chooser(rows, target, weights, draws.random);
  Path path;
  for (std::size_t n = 0; n < draws.count; ++n) {
    if (may_be_silent && draws.random.uniform() < silent_share) {
      path = silent.draw(draws.random.uniform());
    } else {
      trace_back(chooser, target.model.length(), target.length(), path);
    }
    draws.take(path);
  }
  return log_odds;
}

}  // namespace stripehmm::decode
