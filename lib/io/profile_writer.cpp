#include "stripehmm/profile_writer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "io/bracket_profile.hpp"
#include "io/decimals.hpp"
#include "io/text.hpp"
#include "stripehmm/error.hpp"

namespace stripehmm {
namespace {

class Hmmer3Writer {
 public:
  explicit Hmmer3Writer(const Profile& profile)
      : profile_(profile),
        notes_(profile.annotation),
        consensus_(has(notes_.consensus) ? notes_.consensus : derive_consensus(profile)) {}

  std::string write() && {
    write_header();
    write_captions();
    if (!profile_.composition.empty()) {
      text_ += "  COMPO ";
      write_values(profile_.composition);
      text_ += '\n';
    }
    for (std::size_t k = 0; k <= profile_.length(); ++k) write_node(k);
    return text_ + "//\n";
  }

 private:
  template <class... Values>
  void print(fmt::format_string<const Values&...> format, const Values&... values) {
    text_ += fmt::format(format, values...);
  }

  template <class Column>
  bool has(const Column& column) const {
    return column.size() == profile_.length();
  }

  void write_text(std::string_view tag, std::string_view value, char filler) {
    value = detail::trim(value);
    if (value.empty()) return;
    // Where HMMER expects a word, it takes `#` for the start of a comment.
    const bool like_comment = filler == '_' && value.front() == '#';
    print("{:<5} {}{}\n", tag, like_comment ? "_" : "", detail::replace_blanks(value, filler));
  }

  // HMMER refuses a count of zero.
  void write_count(std::string_view tag, std::optional<std::uint64_t> count) {
    if (count > 0U) print("{:<5} {}\n", tag, count.value_or(0));
  }

  // With HMMER's number of decimals, unless that would change it.
  static std::string exact(double value, int decimals) {
    std::string text = fmt::format("{:.{}f}", value, decimals);
    return detail::to_number<double>(text) == value ? text : fmt::format("{}", value);
  }

  void write_cutoff(std::string_view tag, const std::optional<Cutoff>& cutoff) {
    if (!cutoff) return;
    print("{:<5} {} {}\n", tag, exact(cutoff->sequence, 2), exact(cutoff->domain, 2));
  }

  void write_statistics(std::string_view stage, ScoreDistribution distribution) {
    print("STATS LOCAL {:<8} {:8.4f} {:8.5f}\n", stage, distribution.location, distribution.lambda);
  }

  void write_header() {
    const auto flag = [this](const auto& column) { return has(column) ? "yes" : "no"; };
    text_ += "HMMER3/f [stripehmm]\n";
    write_text("NAME", detail::trim(profile_.name).empty() ? "profile" : profile_.name, '_');
    write_text("ACC", notes_.accession, '_');
    write_text("DESC", notes_.description, ' ');
    print("LENG  {}\n", profile_.length());
    write_count("MAXL", notes_.max_length);
    print("ALPH  {}\nRF    {}\nMM    {}\nCONS  yes\nCS    {}\nMAP   {}\n", name(profile_.alphabet),
          flag(notes_.reference), flag(notes_.mask), flag(notes_.structure), flag(notes_.map));
    write_text("DATE", notes_.date, ' ');
    std::size_t commands = 0;
    for (const std::string& command : notes_.commands) {
      if (detail::trim(command).empty()) continue;  // HMMER refuses a counter alone.
      write_text("COM", fmt::format("[{}] {}", ++commands, command), ' ');
    }
    write_count("NSEQ", notes_.sequence_count);
    if (notes_.effective_sequence_count > 0) {
      print("EFFN  {}\n", exact(notes_.effective_sequence_count.value_or(0), 6));
    }
    if (notes_.checksum) print("CKSUM {}\n", *notes_.checksum);
    write_cutoff("GA", notes_.gathering);
    write_cutoff("TC", notes_.trusted);
    write_cutoff("NC", notes_.noise);
    for (const std::string& line : notes_.other_lines) {
      print("{}\n", detail::replace_blanks(line, ' '));
    }
    if (profile_.swentry) print("SWENTRY {}\n", *profile_.swentry);
    if (profile_.swexit) print("SWEXIT {}\n", *profile_.swexit);
    if (const std::optional<Calibration>& calibration = profile_.calibration) {
      write_statistics("MSV", calibration->msv);
      write_statistics("VITERBI", calibration->viterbi);
      write_statistics("FORWARD", calibration->forward);
    }
  }

  void write_captions() {
    text_ += "HMM     ";
    for (std::size_t a = 0; a < letter_count(profile_.alphabet); ++a) {
      print("     {}   ", symbols(profile_.alphabet)[a]);
    }
    text_ += "\n       ";
    for (const char* caption : {"m->m", "m->i", "m->d", "i->m", "i->i", "d->m", "d->d"}) {
      print(" {:>8}", caption);
    }
    text_ += '\n';
  }

  void write_values(std::span<const double> probabilities) {
    for (const double probability : probabilities) {
      std::array<char, detail::max_decimals_size> digits{'*'};
      char* end = digits.data() + 1;
      if (probability > 0) {
        end = detail::write_five_decimals(digits.data(), std::max(0.0, -std::log(probability)));
      }
      text_.append(std::max<std::ptrdiff_t>(9 - (end - digits.data()), 1), ' ');
      text_.append(digits.data(), end);
    }
  }

  void write_node(std::size_t k) {
    if (k > 0) {
      const auto symbol = [&](const std::string& column) {
        return has(column) && !detail::is_blank(column[k - 1]) ? column[k - 1] : '-';
      };
      print(" {:6} ", k);
      write_values(profile_.match[k]);
      print(" {:>6} {} {} {} {}\n", has(notes_.map) ? std::to_string(notes_.map[k - 1]) : "-",
            symbol(consensus_), symbol(notes_.reference), symbol(notes_.mask),
            symbol(notes_.structure));
    }
    text_ += "        ";
    write_values(profile_.insert.empty() ? standard_background(profile_.alphabet)
                                         : profile_.insert[k]);
    text_ += "\n        ";
    const Transitions& t = profile_.transitions[k];
    write_values(std::array{t.mm, t.mi, t.md, t.im, t.ii, t.dm, t.dd});
    text_ += '\n';
  }

  const Profile& profile_;
  const Annotation& notes_;
  const std::string consensus_;
  std::string text_;
};

}  // namespace

std::string format_profile(const Profile& profile, ProfileFormat format) {
  validate(profile);
  const auto* bracket = std::get_if<BracketParameters>(&profile.own);
  const bool hmmer3 = std::holds_alternative<std::monostate>(profile.own);
  if (format == ProfileFormat::bracket && bracket) return detail::write_bracket(profile, *bracket);
  if (format == ProfileFormat::hmmer3 && hmmer3) return Hmmer3Writer(profile).write();

  convert(profile, format);  // It names any parameter that is in the way.
  throw Error(fmt::format(
      "profile {}: the {} format cannot hold the own mode (entry, exit, flanks and null model) of "
      "a {} profile; convert it first, which keeps the named modes",
      detail::quoted(profile.name), format == ProfileFormat::hmmer3 ? "HMMER3" : "bracket",
      hmmer3 ? "HMMER3" : (bracket ? "bracket" : "HMMER2")));
}

std::string derive_consensus(const Profile& profile) {
  const double strong = profile.alphabet == Alphabet::amino ? 0.5 : 0.9;
  std::string consensus;
  for (std::size_t k = 1; k <= profile.length(); ++k) {
    const std::span<const double> row = profile.match[k];
    const auto best = std::ranges::max_element(row);
    const char capital = symbols(profile.alphabet)[best - row.begin()];
    consensus += *best >= strong ? capital : static_cast<char>(capital - 'A' + 'a');
  }
  return consensus;
}

}  // namespace stripehmm
