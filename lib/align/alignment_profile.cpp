#include "stripehmm/alignment_profile.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <numeric>

#include "io/bracket_line.hpp"
#include "io/distribution.hpp"
#include "io/text_stream.hpp"
#include "stripehmm/error.hpp"
#include "stripehmm/limits.hpp"

namespace stripehmm {
namespace {

using Line = AlignmentProfile::Line;
using Rules = AlignmentProfile::Rules;

/// A group of a line, and where its values are.
struct Group {
  std::string_view name, keys;
  std::vector<double*> values;

  std::vector<double> get() const {
    std::vector<double> numbers;
    for (std::size_t n = 0; n < keys.size(); ++n) numbers.push_back(*values[n]);
    return numbers;
  }
  void set(std::span<const double> numbers) const {
    for (std::size_t n = 0; n < keys.size(); ++n) *values[n] = numbers[n];
  }
  bool emits() const { return name.ends_with(':'); }
};

/// In the order in which they are written.
std::vector<Group> groups(Line& x, Alphabet alphabet, const Rules& rules) {
  const auto emissions = [&](std::string_view name, std::vector<double>& letters) {
    Group group{name, symbols(alphabet).substr(0, letter_count(alphabet))};
    letters.resize(group.keys.size());
    for (double& letter : letters) group.values.push_back(&letter);
    return group;
  };
  std::vector<Group> all{emissions("M:", x.match),
                         {"M->", rules.direct_exit ? "MIDW" : "MID", {&x.mm, &x.mi, &x.md, &x.mw}},
                         {"I->", "MI", {&x.im, &x.ii}},
                         {"D->", "MD", {&x.dm, &x.dd}},
                         emissions("I:", x.insert),
                         {"N->", "NB", {&x.nn, &x.nb}},
                         {"B->", rules.direct_entry ? "MDZ" : "MD", {&x.bm, &x.bd, &x.bz}}};
  if (rules.geometric_entry) all.push_back({"Z->", "ZM", {&x.zz, &x.zm}});
  all.push_back({"C->", "CT", {&x.cc, &x.ct}});
  if (rules.geometric_exit) all.push_back({"W->", "WE", {&x.ww, &x.we}});
  return all;
}

/// Z_k lies between B and M_(k+1), and W_k between M_(k-1) and E.
void count_geometric_states(const Counts& counts, AlignmentProfile& profile) {
  const std::size_t M = counts.length();
  std::vector<Line>& lines = profile.lines;
  for (std::size_t k = M - 1; profile.rules.geometric_entry && k >= 1; --k) {
    lines[k].zm = counts.entry[k + 1];
    lines[k].zz = lines[k + 1].zz + lines[k + 1].zm;
  }
  for (std::size_t k = 2; profile.rules.geometric_exit && k <= M; ++k) {
    (k < M ? lines[k].ww : lines[k].we) = lines[k - 1].ww + counts.exit[k - 1];
  }
}

void read_line(const detail::BracketLine& text, const detail::Place& place,
               AlignmentProfile& profile) {
  if (profile.lines.empty()) {
    if (!text.has("M:")) place.fail("this is no alignment profile: its first line has no M: group");
    profile.alphabet = text.alphabet("M:");
    profile.rules = {text.group("B->", "MD", "Z").has('Z'), text.has("Z->"),
                     text.group("M->", "MID", "W").has('W'), text.has("W->")};
  }
  if (profile.lines.size() > max_profile_length) {
    place.fail(detail::too_long("it", max_profile_length, "nodes"));
  }
  const auto expected = groups(profile.lines.emplace_back(), profile.alphabet, profile.rules);
  for (const detail::BracketGroup& group : text.groups()) {
    if (std::ranges::count(expected, group.name, &Group::name) == 0) {
      place.fail(fmt::format("the group {} does not belong here", detail::quoted(group.name)));
    }
  }
  for (const Group& group : expected) {
    if (group.emits()) {
      group.set(text.emissions(group.name, profile.alphabet));
      continue;
    }
    const detail::BracketGroup& found = text.group(group.name, group.keys);
    for (std::size_t n = 0; n < group.keys.size(); ++n) *group.values[n] = found[group.keys[n]];
  }
}

}  // namespace

void AlignmentProfile::add(const AlignmentProfile& other) {
  if (lines.size() != other.lines.size() || rules != other.rules ||
      letter_count(alphabet) != letter_count(other.alphabet)) {
    throw Error("alignment profiles that differ in length, letters or groups cannot be added");
  }
  for (std::size_t k = 0; k < lines.size(); ++k) {
    Line line = other.lines[k];
    const auto sums = groups(lines[k], alphabet, rules), terms = groups(line, alphabet, rules);
    for (std::size_t g = 0; g < sums.size(); ++g) {
      for (std::size_t n = 0; n < sums[g].keys.size(); ++n) {
        *sums[g].values[n] += *terms[g].values[n];
      }
    }
  }
}

void AlignmentProfile::normalise() {
  for (Line& line : lines) {
    for (const Group& group : groups(line, alphabet, rules)) {
      std::vector<double> numbers = group.get();
      detail::normalise(numbers);
      group.set(numbers);
    }
  }
}

Rules direct_rules(const Profile& profile, const ModeOptions& mode) {
  const auto* own = std::get_if<BracketParameters>(&profile.own);
  if (own && mode.mode == Mode::own) {
    return {own->bz.has_value(), own->zz.has_value(), own->mw.has_value(), own->ww.has_value()};
  }
  const bool direct = mode.mode != Mode::glocal && mode.mode != Mode::global;
  return {.direct_entry = direct, .direct_exit = direct};
}

AlignmentProfile alignment_profile(const Counts& counts, const Rules& rules) {
  if (counts.length() == 0) throw Error("an alignment profile needs counts of at least one node");
  AlignmentProfile profile{counts.alphabet, rules, std::vector<Line>(counts.length() + 1)};
  for (std::size_t k = 0; k <= counts.length(); ++k) {
    const Transitions t = k > 0 ? counts.transitions[k] : Transitions{};
    profile.lines[k] = {{counts.match[k].begin(), counts.match[k].end()},
                        {counts.insert[k].begin(), counts.insert[k].end()},
                        t.mm,
                        t.mi,
                        t.md,
                        counts.exit[k],
                        t.im,
                        t.ii,
                        t.dm,
                        t.dd};
  }
  Line &first = profile.lines.front(), &last = profile.lines.back();
  std::ranges::transform(counts.n_emissions, counts.j_emissions, first.insert.begin(), std::plus());
  first.nn = counts.flanks.nn + counts.flanks.jj;
  first.nb = counts.flanks.nb + counts.flanks.jb;
  first.bm = counts.transitions[0].mm;
  first.bd = counts.transitions[0].md;
  first.bz = std::accumulate(counts.entry.begin(), counts.entry.end(), 0.0);
  last.insert = counts.c_emissions;
  last.cc = counts.flanks.cc;
  last.ct = counts.flanks.ct;
  count_geometric_states(counts, profile);
  return profile;
}

std::string format_alignment_profile(const AlignmentProfile& profile) {
  std::string text;
  for (Line line : profile.lines) {
    std::vector<detail::BracketGroup> written;
    for (const Group& group : groups(line, profile.alphabet, profile.rules)) {
      written.push_back({std::string(group.name), std::string(group.keys), group.get()});
    }
    detail::append_bracket_line(text, written);
  }
  return text;
}

AlignmentProfile read_alignment_profile(const Source& source) {
  detail::TextStream stream(source);
  AlignmentProfile profile;
  while (stream.skip_filler("#")) {
    const std::string_view line = stream.line_at(0);
    const detail::Place place{stream.file(), stream.line()};
    read_line(detail::BracketLine(detail::trim(line), place), place, profile);
    stream.skip(line.size());
  }
  if (profile.lines.size() < 2) {
    stream.fail(0, "an alignment profile needs lines for nodes 0 and 1");
  }
  return profile;
}

}  // namespace stripehmm
