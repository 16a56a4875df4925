// Between the kinds of profile: transitions by node, and transitions that all nodes share.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "io/distribution.hpp"
#include "io/text.hpp"
#include "stripehmm/error.hpp"
#include "stripehmm/profile_writer.hpp"

namespace stripehmm {
namespace {

void refuse_any(const Profile& profile, std::string_view format,
                const std::vector<std::string>& obstacles) {
  if (obstacles.empty()) return;
  std::string list;
  for (const std::string& obstacle : obstacles) list += (list.empty() ? "" : "; ") + obstacle;
  throw Error(fmt::format("profile {}: the {} format cannot hold {}", detail::quoted(profile.name),
                          format, list));
}

void bracket_to_hmmer3(Profile& profile, const BracketParameters& own) {
  const auto same = [](double a, double b) { return std::abs(a - b) <= 1e-5 * b; };
  std::vector<std::string> obstacles;
  if (own.zz) obstacles.emplace_back("geometric entry (Z->)");
  if (own.ww) obstacles.emplace_back("geometric exit (W->)");
  if (!std::ranges::equal(own.insert, standard_background(profile.alphabet), same)) {
    obstacles.emplace_back("insert emissions (I:) other than HMMER's background");
  }
  if (own.nn > 0 || own.cc > 0) obstacles.emplace_back("fixed flanks (N->N and C->C)");
  refuse_any(profile, "HMMER3", obstacles);

  profile.transitions = ordinary_transitions(profile);
  // No score uses these. They are the fillers that HMMER expects.
  Transitions& first = profile.transitions.front();
  first = {.mm = first.mm, .mi = first.mi, .md = first.md, .im = 1, .dm = 1};
  profile.transitions.back() = {.mm = 1, .im = 1, .dm = 1};
  profile.swentry = own.bz;
  if (own.mw) profile.swexit = *own.mw * static_cast<double>(profile.length() - 1);
}

BracketParameters shared_parameters(const Profile& profile) {
  const std::vector<Transitions>& nodes = profile.transitions;
  const std::size_t length = profile.length();
  for (std::size_t k = 2; k < length; ++k) {
    if (nodes[k] == nodes[1]) continue;
    refuse_any(profile, "bracket",
               {fmt::format("transitions that differ by node, as those of nodes 1 and {} do", k)});
  }
  if (length > 1 && profile.swexit > static_cast<double>(length - 1)) {
    refuse_any(profile, "bracket", {"a SWEXIT above M - 1"});
  }
  BracketParameters own;
  Transitions& t = own.transitions = nodes[1];
  detail::normalise_each(t.mm, t.mi, t.md);
  detail::normalise_each(t.im, t.ii);
  detail::normalise_each(t.dm, t.dd);
  if (profile.swexit && length > 1) own.mw = *profile.swexit / static_cast<double>(length - 1);
  for (double* value : {&t.mm, &t.mi, &t.md}) *value *= 1 - own.mw.value_or(0);
  own.bz = profile.swentry;
  own.bm = (1 - nodes[0].md) * (1 - own.bz.value_or(0));
  own.bd = nodes[0].md * (1 - own.bz.value_or(0));
  const std::span<const double> background = standard_background(profile.alphabet);
  own.insert.assign(background.begin(), background.end());
  return own;
}

}  // namespace

Profile convert(Profile profile, ProfileFormat format) {
  validate(profile);
  const auto* bracket = std::get_if<BracketParameters>(&profile.own);
  if (format == ProfileFormat::hmmer3) {
    if (bracket) bracket_to_hmmer3(profile, *bracket);
    profile.own = std::monostate{};
  } else if (!bracket) {
    profile.own = shared_parameters(profile);
    profile.transitions.clear();
    profile.insert = {};
    profile.swentry = profile.swexit = std::nullopt;
  }
  return profile;
}

}  // namespace stripehmm
