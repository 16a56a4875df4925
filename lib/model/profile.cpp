#include "stripehmm/profile.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "stripehmm/error.hpp"
#include "stripehmm/limits.hpp"

namespace stripehmm {
namespace {

class Validator {
 public:
  explicit Validator(const Profile& profile)
      : profile_(profile), nodes_(profile.length() + 1), letters_(letter_count(profile.alphabet)) {}

  void run() const {
    require(profile_.length() >= 1, "it has no nodes");
    if (profile_.length() > max_profile_length) {
      fail(fmt::format("it has over {} nodes", max_profile_length));
    }
    emissions(profile_.match, "match emissions");
    if (!profile_.insert.empty()) emissions(profile_.insert, "insert emissions");
    if (!profile_.composition.empty()) values(profile_.composition, letters_, "composition");
    if (const auto* bracket = std::get_if<BracketParameters>(&profile_.own)) return own(*bracket);
    transitions(profile_.transitions, nodes_);
    if (const auto* hmmer2 = std::get_if<Hmmer2Parameters>(&profile_.own)) own(*hmmer2);
  }

 private:
  [[noreturn]] void fail(std::string_view cause) const {
    throw Error(fmt::format("profile {}: {}", profile_.name, cause));
  }
  void require(bool condition, std::string_view cause) const {
    if (!condition) fail(cause);
  }
  void values(std::span<const double> all, std::size_t size, std::string_view what) const {
    if (all.size() != size) fail(fmt::format("{}: {} values, not {}", what, all.size(), size));
    // Files round their values, so one may pass 1 by a little.
    if (!std::all_of(all.begin(), all.end(), [](double p) { return p >= 0 && p <= 1.01; })) {
      fail(fmt::format("{}: a value is not a probability", what));
    }
  }
  void background(std::span<const double> all, std::string_view what) const {
    values(all, letters_, what);
    // Odds divide by these.
    if (std::any_of(all.begin(), all.end(), [](double p) { return p > 0 && !std::isnormal(p); })) {
      fail(fmt::format("{}: a value is under 2.3e-308, and not 0", what));
    }
  }
  void emissions(const Grid<double>& table, std::string_view what) const {
    require(table.columns() == letters_, "its emissions are not those of its alphabet");
    values(table.values(), nodes_ * letters_, what);
  }
  void transitions(std::span<const Transitions> all, std::size_t size) const {
    require(all.size() == size, "it needs transitions for nodes 0 to M");
    for (const Transitions& t : all) {
      values(std::array{t.mm, t.mi, t.md, t.im, t.ii, t.dm, t.dd}, 7, "transitions");
    }
  }
  void own(const BracketParameters& p) const {
    transitions({&p.transitions, 1}, 1);
    background(p.insert, "I:");
    values(std::array{p.bm, p.bd, p.bz.value_or(0), p.mw.value_or(0)}, 4, "B-> and M->W");
    for (const double loop : {p.nn, p.cc, p.zz.value_or(0), p.ww.value_or(0)}) {
      require(loop >= 0 && loop <= 1, "a self-loop is not a probability");
    }
  }
  void own(const Hmmer2Parameters& p) const {
    transitions(p.transitions, nodes_);
    values(p.entry, nodes_, "b->m");
    values(p.exit, nodes_, "m->e");
    emissions(p.insert, "insert emissions");
    background(p.background, "NULE");
    require(p.null_loop >= 0 && p.null_loop <= 1, "NULT: a value is not a probability");
    const Flanks& f = p.flanks;
    values(std::array{f.nn, f.nb, f.ec, f.ej, f.jj, f.jb, f.cc, f.ct}, 8, "XT");
  }

  const Profile& profile_;
  std::size_t nodes_, letters_;
};

// Scales the three match transitions to sum to one. If direct routes had it all, mm gets it.
Transitions renormalised(Transitions t) {
  if (t.mm + t.mi + t.md == 0) t.mm = 1;
  const double sum = t.mm + t.mi + t.md;
  t.mm /= sum;
  t.mi /= sum;
  t.md /= sum;
  return t;
}

}  // namespace

void validate(const Profile& profile) { Validator(profile).run(); }

std::vector<Transitions> ordinary_transitions(const Profile& profile) {
  const auto* bracket = std::get_if<BracketParameters>(&profile.own);
  if (!bracket) return profile.transitions;
  std::vector<Transitions> all(profile.length() + 1, renormalised(bracket->transitions));
  all.front() = renormalised({.mm = bracket->bm, .md = bracket->bd, .im = 1, .dm = 1});
  all.back() = {.mm = 1, .im = 1, .dm = 1};
  return all;
}

std::vector<double> match_occupancy(std::span<const Transitions> transitions) {
  std::vector<double> occupancy(transitions.size());
  double used = 1;  // B stands in for node 0's match state.
  for (std::size_t k = 1; k < transitions.size(); ++k) {
    const Transitions& t = transitions[k - 1];
    used = std::max(0.0, used * (t.mm + t.mi) + (1 - used) * t.dm);
    occupancy[k] = used;
  }
  return occupancy;
}

}  // namespace stripehmm
