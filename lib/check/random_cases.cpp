#include "check/random_cases.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace stripehmm {
namespace detail {
namespace {

using Codes = std::vector<Code>;

Codes join(std::initializer_list<Codes> parts) {
  Codes whole;
  for (const Codes& part : parts) whole.insert(whole.end(), part.begin(), part.end());
  return whole;
}

// From `from` to `to` sixths of the way along.
Codes sixths(const Codes& whole, std::size_t from, std::size_t to) {
  const Residues part =
      Residues(whole).first(whole.size() * to / 6).subspan(whole.size() * from / 6);
  return {part.begin(), part.end()};
}

std::vector<double> background_of(Alphabet alphabet) {
  return {standard_background(alphabet).begin(), standard_background(alphabet).end()};
}

}  // namespace

std::vector<double> RandomCases::distribution(Style style, std::vector<double> typical) {
  const std::size_t spared = below(typical.size());
  for (std::size_t n = 0; n < typical.size(); ++n) {
    typical[n] *= 0.2 + unit();
    if (n == spared || below(3) != 0) continue;
    if (style == Style::zeros) typical[n] = 0;
    if (style == Style::extreme) typical[n] *= std::pow(10, -60 * std::pow(unit(), 4));
  }
  const double sum = std::accumulate(typical.begin(), typical.end(), 0.0);
  for (double& p : typical) p /= sum;
  return typical;
}

Grid<double> RandomCases::emissions(Style style, Alphabet alphabet, std::size_t M) {
  Grid<double> table(1, letter_count(alphabet));
  for (std::size_t k = 1; k <= M; ++k) {
    std::vector<double> typical = background_of(alphabet);
    typical[below(typical.size())] += style == Style::sharp ? 300 : 2 * unit();
    const std::vector<double> row = distribution(style, typical);
    std::copy(row.begin(), row.end(), table.add_row().begin());
  }
  return table;
}

Transitions RandomCases::transitions(Style style) {
  const bool sharp = style == Style::sharp;
  const auto m = distribution(style, {1, sharp ? 1e-3 : 0.05, sharp ? 1e-3 : 0.05});
  const auto i = distribution(style, {1, sharp ? 0.1 : 1});
  const auto d = distribution(style, {1, sharp ? 1e-5 : 1});
  return {m[0], m[1], m[2], i[0], i[1], d[0], d[1]};
}

BracketParameters RandomCases::bracket(Style style, Alphabet alphabet) {
  BracketParameters p{.transitions = transitions(style)};
  const auto b = distribution(style, {1, 0.3});
  p.bm = b[0];
  p.bd = b[1];
  if (const std::size_t rule = below(3)) {
    p.bz = unit();
    p.bm *= 1 - *p.bz;
    p.bd *= 1 - *p.bz;
    if (rule == 2) p.zz = distribution(style, {1, 1})[0];
  }
  if (const std::size_t rule = below(3)) {
    p.mw = unit() / 2;
    for (double* t : {&p.transitions.mm, &p.transitions.mi, &p.transitions.md}) *t *= 1 - *p.mw;
    if (rule == 2) p.ww = distribution(style, {1, 1})[0];
  }
  if (below(3) != 0) {
    p.nn = distribution(style, {1, 1})[0];
    p.cc = distribution(style, {1, 1})[0];
  }
  p.insert = distribution(style, background_of(alphabet));
  return p;
}

Hmmer2Parameters RandomCases::hmmer2(Style style, const Profile& profile) {
  const std::size_t M = profile.length();
  Hmmer2Parameters p{profile.transitions,
                     std::vector<double>(M + 1),
                     std::vector<double>(M + 1),
                     emissions(style == Style::sharp ? Style::usual : style, profile.alphabet, M),
                     distribution(Style::usual, background_of(profile.alphabet)),
                     350.0 / 351};
  const auto routes = distribution(style, std::vector<double>(M + 1, 1));
  const bool local = below(2) == 0;
  if (local) p.transitions[0] = {.mm = routes[1], .md = routes[0]};
  for (std::size_t k = 1; k < M && local; ++k) {
    p.entry[k + 1] = routes[k + 1];
    p.exit[k] = distribution(style, {0.1, 1})[0];
    Transitions& t = p.transitions[k];
    for (double* weight : {&t.mm, &t.mi, &t.md}) *weight *= 1 - p.exit[k];
  }
  const double nn = unit(), ej = below(2) == 0 ? unit() : 0, jj = unit(), cc = unit();
  p.flanks = {nn, 1 - nn, 1 - ej, ej, jj, 1 - jj, cc, 1 - cc};
  return p;
}

Profile RandomCases::profile(Kind kind, Style style, Alphabet alphabet, std::size_t M) {
  constexpr std::array kinds = {"hmmer3", "hmmer2", "bracket"};
  constexpr std::array styles = {"usual", "sharp", "zeros", "extreme"};
  Profile profile{
      .name = fmt::format("{}-{}-{}-{}", kinds.at(static_cast<std::size_t>(kind)),
                          styles.at(static_cast<std::size_t>(style)), name(alphabet), M),
      .alphabet = alphabet,
      .match = emissions(style, alphabet, M)};
  if (kind == Kind::bracket) {
    profile.own = bracket(style, alphabet);
    return profile;
  }
  const auto b = distribution(style, {1, 0.1});
  profile.transitions.push_back({.mm = b[0], .md = b[1], .im = 1, .dm = 1});
  for (std::size_t k = 1; k < M; ++k) profile.transitions.push_back(transitions(style));
  profile.transitions.push_back({.mm = 1, .im = 1, .dm = 1});
  if (kind == Kind::hmmer2) profile.own = hmmer2(style, profile);
  return profile;
}

Codes RandomCases::letters(Alphabet alphabet, std::size_t length) {
  Codes codes(length);
  for (Code& code : codes) code = static_cast<Code>(below(letter_count(alphabet)));
  return codes;
}

std::vector<Sequence> RandomCases::sequences(const Profile& profile) {
  const Alphabet alphabet = profile.alphabet;
  const std::size_t M = profile.length();
  Codes best;
  for (std::size_t k = 1; k <= M; ++k) {
    const auto row = profile.match[k];
    best.push_back(static_cast<Code>(std::max_element(row.begin(), row.end()) - row.begin()));
  }
  const auto mutated = [&](std::size_t codes) {
    Codes copy = best;
    for (Code& code : copy) code = below(6) == 0 ? static_cast<Code>(below(codes)) : code;
    return copy;
  };
  const auto noise = [&](std::size_t length) { return letters(alphabet, length); };
  const Codes stop = {stop_code(alphabet)};
  const std::size_t K = letter_count(alphabet);
  return {
      {"empty", "", {}},
      {"one-residue", "", noise(1)},
      {"three-residues", "", noise(3)},
      {"only-stops", "", Codes(4, stop[0])},
      {"random", "", noise(20 + below(M))},
      {"consensus", "", best},
      {"ambiguous", "", mutated(code_count(alphabet))},
      {"stops-at-ends", "", join({stop, sixths(best, 0, 2), stop})},
      {"middle-part", "", sixths(best, 2, 4)},
      {"long-deletion", "", join({sixths(best, 0, 1), sixths(best, 5, 6)})},
      {"long-insertion", "", join({sixths(best, 0, 3), noise(60), sixths(best, 3, 6)})},
      {"halves-swapped", "", join({sixths(best, 3, 6), sixths(best, 0, 3)})},
      {"weak-then-strong", "", join({mutated(K), noise(5), best})},
      {"strong-then-weak", "", join({best, mutated(K)})},
      {"one-letter-run", "", Codes(40, best[below(M)])},
  };
}

}  // namespace detail

std::vector<CheckCase> hard_cases(std::uint64_t seed) {
  using detail::Kind;
  using detail::Style;
  detail::RandomCases random(seed);
  std::vector<CheckCase> cases;
  const auto add = [&](Kind kind, Style style, Alphabet alphabet, std::size_t M) {
    Profile profile = random.profile(kind, style, alphabet, M);
    std::vector<Sequence> sequences = random.sequences(profile);
    cases.push_back({std::move(profile), std::move(sequences)});
  };
  constexpr std::array styles = {Style::usual, Style::zeros, Style::sharp, Style::extreme};
  constexpr std::array kinds = {Kind::hmmer3, Kind::bracket, Kind::hmmer2};
  // Twelve lengths meet every style in every kind.
  for (const std::size_t M : {1, 2, 3, 4, 5, 7, 8, 9, 15, 16, 17, 12}) {
    add(kinds[cases.size() % kinds.size()], styles[cases.size() % styles.size()],
        M % 2 ? Alphabet::dna : Alphabet::amino, M);
  }
  add(Kind::hmmer3, Style::usual, Alphabet::rna, 31);
  add(Kind::hmmer3, Style::extreme, Alphabet::amino, 32);
  add(Kind::hmmer3, Style::usual, Alphabet::amino, 49);
  add(Kind::hmmer3, Style::sharp, Alphabet::amino, 130);
  return cases;
}

}  // namespace stripehmm
