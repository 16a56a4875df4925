#include "io/bracket_profile.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <filesystem>

#include "io/bracket_line.hpp"
#include "stripehmm/limits.hpp"

namespace stripehmm::detail {
namespace {

constexpr std::array<std::string_view, 9> shared_groups = {"M->", "I->", "D->", "I:", "N->",
                                                           "B->", "Z->", "C->", "W->"};

// The format has no name, so ours is a comment on the first line: "# NAME globin".
std::string profile_name(std::string_view comment, std::string_view file) {
  if (take_word(comment) == "NAME" && !comment.empty()) return std::string(take_word(comment));
  if (file.ends_with(".gz")) file.remove_suffix(3);
  const std::string stem = std::filesystem::path(file).stem();
  return stem.empty() ? "profile" : replace_blanks(stem, '_');
}

BracketParameters read_shared(const BracketLine& line, Alphabet alphabet, const Place& place) {
  for (const BracketGroup& group : line.groups()) {
    if (std::ranges::find(shared_groups, group.name) == shared_groups.end()) {
      place.fail(fmt::format("{} is no group of a profile", group.name));
    }
  }
  const BracketGroup& m = line.group("M->", "MID", "W");
  const BracketGroup& i = line.group("I->", "MI");
  const BracketGroup& d = line.group("D->", "MD");
  const BracketGroup& b = line.group("B->", "MD", "Z");
  BracketParameters own;
  own.transitions = {m['M'], m['I'], m['D'], i['M'], i['I'], d['M'], d['D']};
  own.bm = b['M'];
  own.bd = b['D'];
  if (b.has('Z')) own.bz = b['Z'];
  if (m.has('W')) own.mw = m['W'];
  if (line.has("Z->")) own.zz = line.group("Z->", "ZM")['Z'];
  if (line.has("W->")) own.ww = line.group("W->", "WE")['W'];
  if (own.zz && !own.bz) place.fail("there is a Z-> group, but B-> has no Z");
  if (own.ww && !own.mw) place.fail("there is a W-> group, but M-> has no W");
  own.nn = line.group("N->", "NB")['N'];
  own.cc = line.group("C->", "CT")['C'];
  own.insert = line.emissions("I:", alphabet);
  return own;
}

}  // namespace

Profile read_bracket(std::string_view first_line, Lines& lines) {
  Profile profile;
  Place& place = lines.place;
  const std::size_t comment = std::min(first_line.find('#'), first_line.size() - 1) + 1;
  const std::string name = profile_name(trim(first_line.substr(comment)), place.file);
  place.record = profile.name = name;

  BracketLine shared(first_line, place);
  if (shared.has("M:")) {
    place.fail(shared.has("M->")
                   ? "this is an alignment profile, which holds counts by node and cannot be scored"
                   : "the first line, with the parameters that all nodes share, is missing");
  }
  shared.normalise();
  profile.alphabet = shared.alphabet("I:");
  profile.own = read_shared(shared, profile.alphabet, place);

  profile.match = Grid<double>(1, letter_count(profile.alphabet));
  for (std::string_view text; !(text = lines.next()).empty();) {
    if (profile.length() == max_profile_length) {
      place.fail(too_long("it", max_profile_length, "nodes"));
    }
    BracketLine node(text, place);
    if (node.groups().size() > 1) place.fail("a node's line has an M: group and no other");
    node.normalise();
    std::ranges::copy(node.emissions("M:", profile.alphabet), profile.match.add_row().begin());
  }
  if (profile.length() == 0) place.fail("it has no nodes");
  place.record = {};
  return profile;
}

std::string write_bracket(const Profile& profile, const BracketParameters& own) {
  const auto with_direct = [](BracketGroup group, char key, std::optional<double> value) {
    if (value) {
      group.keys += key;
      group.values.push_back(*value);
    }
    return group;
  };
  const auto loop = [](const char* name, const char* keys, double stay) {
    return BracketGroup{name, keys, {stay, 1 - stay}};
  };
  const Transitions& t = own.transitions;
  std::vector<BracketGroup> shared = {with_direct({"M->", "MID", {t.mm, t.mi, t.md}}, 'W', own.mw),
                                      {"I->", "MI", {t.im, t.ii}},
                                      {"D->", "MD", {t.dm, t.dd}},
                                      emission_group("I:", profile.alphabet, own.insert),
                                      loop("N->", "NB", own.nn),
                                      with_direct({"B->", "MD", {own.bm, own.bd}}, 'Z', own.bz)};
  if (own.zz) shared.push_back(loop("Z->", "ZM", *own.zz));
  shared.push_back(loop("C->", "CT", own.cc));
  if (own.ww) shared.push_back(loop("W->", "WE", *own.ww));

  std::string text;
  append_bracket_line(text, shared,
                      profile.name.empty() ? "" : "NAME " + replace_blanks(profile.name, '_'));
  for (std::size_t k = 1; k <= profile.length(); ++k) {
    append_bracket_line(text, std::array{emission_group("M:", profile.alphabet, profile.match[k])});
  }
  return text;
}

}  // namespace stripehmm::detail
