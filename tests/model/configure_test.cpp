#include <doctest/doctest.h>

#include <cmath>

#include "check/random_cases.hpp"
#include "stripehmm/profile_reader.hpp"
#include "stripehmm/reference.hpp"
#include "support/messages.hpp"
#include "support/paths.hpp"

namespace stripehmm {
namespace {

using doctest::Approx;
using test::check_refuses;

Profile protein(std::size_t M) {
  return detail::RandomCases(1).profile(detail::Kind::hmmer3, detail::Style::usual, Alphabet::amino,
                                        M);
}

Profile flanked() { return read_profile(test::source_path("docs/examples/flanked.profile")); }

Score score_text(const Model& model, std::string_view text) {
  return reference::score(model, encode(model.alphabet, text));
}

TEST_CASE("letters are read in either case, with their synonyms") {
  CHECK(to_text(Alphabet::rna, encode(Alphabet::dna, "acgtUxI*")) == "ACGUUNA*");
  CHECK(to_text(Alphabet::dna, reverse_complement(encode(Alphabet::dna, "ACGTRYMKSWHBVDN"))) ==
        "NHBVDWSMKRYACGT");
  check_refuses([] { encode(Alphabet::dna, "ACE"); }, {"position 3", "'E'", "DNA"});
}

TEST_CASE("an ambiguity code has the mean score in a HMMER profile and the sum in a bracket one") {
  const Model hmmer = configure(protein(1));
  const auto odds = [&](char letter) {
    return hmmer.match[1][code_table(Alphabet::amino)[letter]];
  };
  const double d = 0.0535222, n = 0.0414386;
  CHECK(std::log(odds('B')) ==
        Approx((d * std::log(odds('D')) + n * std::log(odds('N'))) / (d + n)));
  CHECK(odds('O') == odds('K'));
  CHECK(odds('U') == odds('C'));
  CHECK(odds('*') == 0);

  const Model bracket = configure(flanked());
  const auto p = [&](const char* text) { return std::exp(score_text(bracket, text).log_prob); };
  CHECK(p("GRG") == Approx(p("GAG") + p("GGG")));
}

TEST_CASE("a final stop is dropped only where flanks are off") {
  const Model global = configure(protein(4), {.mode = Mode::global});
  CHECK(score_text(global, "ACDE*").bits == score_text(global, "ACDE").bits);
  const Model glocal = configure(protein(4), {.mode = Mode::glocal});
  CHECK(score_text(glocal, "ACDE*").bits != score_text(glocal, "ACDE").bits);
}

TEST_CASE("a possible sequence that the null model cannot emit has infinite bits") {
  Profile profile = flanked();
  std::get<BracketParameters>(profile.own).insert = {0.5, 0.5, 0, 0};
  const Score score = score_text(configure(profile), "GT");
  CHECK(score.bits == INFINITY);
  CHECK(std::isfinite(score.log_prob));
}

TEST_CASE("a named mode takes a file's direct routes away, and swentry puts them back") {
  const Model glocal = configure(flanked(), {.mode = Mode::glocal});
  CHECK(glocal.transitions[0].md == Approx(0.2 / 0.7));
  CHECK(glocal.transitions[2].mm == Approx(0.6 / 0.8));
  const Model own = configure(flanked()), swentry = configure(flanked(), {.mode = Mode::swentry});
  CHECK(swentry.log_entry[3] == Approx(own.log_entry[3]));
  CHECK(swentry.log_exit[3] == Approx(own.log_exit[3]));
  CHECK(swentry.transitions[3].mm == Approx(own.transitions[3].mm));
}

TEST_CASE("with one node, swentry is glocal") {
  CHECK(score_text(configure(protein(1), {.mode = Mode::swentry}), "WAW").bits ==
        score_text(configure(protein(1), {.mode = Mode::glocal}), "WAW").bits);
}

TEST_CASE("options out of range, or of another mode, are refused") {
  const auto refused = [](ModeOptions options, const char* cause) {
    check_refuses([&] { configure(protein(5), options); }, {cause});
  };
  refused({.mode = Mode::swentry, .swentry = 1.5}, "swentry is 1.5");
  refused({.mode = Mode::swentry, .swentry = NAN}, "swentry is nan");
  refused({.mode = Mode::swentry, .swexit = 4.5}, "from 0 to 4");
  refused({.mode = Mode::swentry, .swexit = 2, .exit = ExitRule::aggregate}, "from 0 to 1");
  refused({.mode = Mode::local, .swentry = 0.5}, "swentry mode");
}

TEST_CASE("a profile that is not whole is refused") {
  check_refuses([] { configure(Profile{.name = "blank"}); }, {"blank", "no nodes"});
  Profile profile = protein(3);
  profile.match[2][0] = NAN;
  check_refuses([&] { configure(profile); }, {"match emissions", "not a probability"});
  profile = flanked();
  std::get<BracketParameters>(profile.own).insert[0] = 1e-320;
  check_refuses([&] { configure(profile); }, {"I:", "under 2.3e-308"});
  profile = protein(3);
  profile.transitions.pop_back();
  check_refuses([&] { configure(profile); }, {"transitions"});
}

}  // namespace
}  // namespace stripehmm
