#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <span>

#include "io/distribution.hpp"
#include "io/hmmer_header.hpp"

namespace stripehmm::detail {
namespace {

// Reads HMMER's own form of a value, such as "2.68618", which is nearly all of a file. Two tables
// take the place of from_chars and exp, at under half the cost and to the last bit or two.
class UsualValues {
 public:
  static constexpr std::size_t width = 7;

  UsualValues() {
    for (int n = 0; n < 1000; ++n) {
      leading_[n] = std::exp(-n / 1e2);
      trailing_[n] = std::exp(-n / 1e5);
    }
  }

  std::optional<double> probability(std::string_view text) const {
    if (text.size() < width || text[1] != '.') return std::nullopt;
    if (text.size() > width && !is_blank(text[width])) return std::nullopt;
    bool digits = true;
    const auto digit = [&](std::size_t n) {
      const auto value = static_cast<unsigned>(text[n] - '0');
      digits &= value < 10;
      return value;
    };
    const unsigned leading = 100 * digit(0) + 10 * digit(2) + digit(3);
    const unsigned trailing = 100 * digit(4) + 10 * digit(5) + digit(6);
    if (!digits) return std::nullopt;
    return leading_[leading] * trailing_[trailing];
  }

 private:
  std::array<double, 1000> leading_{}, trailing_{};
};

double read_any_probability(Fields& fields) {
  constexpr std::string_view what = "a probability (as -ln p, or \"*\")";
  const std::string_view word = fields.word(what);
  if (word == "*" || word == "inf") return 0;
  const std::optional<double> value = to_number<double>(word);
  if (!value || *value < 0) fields.fail(what, word);
  return std::exp(-*value);
}

// A value v stands for exp(-v), and `*` for 0.
void read_probabilities(Fields& fields, std::span<double> values) {
  static const UsualValues usual;
  for (double& value : values) {
    if (const std::optional<double> known = usual.probability(fields.rest())) {
      value = *known;
      fields.skip(UsualValues::width);
    } else {
      value = read_any_probability(fields);
    }
  }
}

class Hmmer3Parser {
 public:
  Hmmer3Parser(Lines& lines, char version) : lines_(lines), version_(version) {}

  Profile parse() && {
    header_ = read_hmmer_header(
        lines_, profile_, [this](std::string_view tag, Fields& fields) { read_tag(tag, fields); });
    if (statistics_seen_ == 0b111) {
      profile_.calibration = calibration_;
    } else if (statistics_seen_ != 0) {
      lines_.place.fail("the header needs all three STATS lines, or none");
    }
    Annotation& annotation = profile_.annotation;
    for (auto* cutoff : {&annotation.gathering, &annotation.trusted, &annotation.noise}) {
      // HMMER3 reads only the first number of a nucleic profile's cutoff.
      if (*cutoff && profile_.alphabet != Alphabet::amino) (*cutoff)->domain = (*cutoff)->sequence;
    }
    // Tables grow as nodes come, so a false LENG allocates nothing.
    const std::size_t letters = letter_count(profile_.alphabet);
    profile_.match = profile_.insert = Grid<double>(0, letters);
    profile_.match.add_row();

    Fields fields = next_fields(lines_);
    if (fields.rest().starts_with("COMPO")) {
      fields.word("COMPO");
      profile_.composition.resize(letters);
      read_probabilities(fields, profile_.composition);
      fields.require_end();
      fields = next_fields(lines_);
    }
    read_inserts(fields);
    read_transitions(0);
    for (std::size_t k = 1; k <= header_.length; ++k) {
      read_match(k);
      read_inserts(next_fields(lines_));
      read_transitions(k);
    }
    read_terminator(lines_, header_.length);
    return std::move(profile_);
  }

 private:
  void read_tag(std::string_view tag, Fields& fields) {
    std::string_view rest = fields.rest();
    Annotation& annotation = profile_.annotation;
    if (tag == "CKSUM") {
      annotation.checksum = to_number<std::uint64_t>(take_word(rest));
    } else if (tag == "MAXL") {
      annotation.max_length = to_number<std::uint64_t>(take_word(rest));
    } else if (tag == "SWENTRY") {
      profile_.swentry = fields.number<double>("a probability");
      if (profile_.swentry < 0 || profile_.swentry > 1) fields.fail("a probability", rest);
    } else if (tag == "SWEXIT") {
      profile_.swexit = fields.number<double>("a number");
      if (profile_.swexit < 0) fields.fail("a number that is not negative", rest);
    } else if (tag == "STATS") {
      read_statistics(fields);
    } else {
      annotation.other_lines.push_back(fmt::format("{:<5} {}", tag, rest));
    }
  }

  void read_statistics(Fields& fields) {
    const std::string_view mode = fields.word("LOCAL");
    if (!equal_in_any_case(mode, "LOCAL")) fields.fail("LOCAL", mode);
    const std::string_view stage = fields.word("a stage");
    const auto names = version_ == 'a' ? std::array{"VMU", "VLAMBDA", "FTAU"}
                                       : std::array{"MSV", "VITERBI", "FORWARD"};
    const auto index =
        std::ranges::find_if(names, [&](auto known) { return equal_in_any_case(stage, known); }) -
        names.begin();
    if (index == 3) fields.fail(fmt::format("{}, {} or {}", names[0], names[1], names[2]), stage);
    statistics_seen_ |= 1U << index;

    auto& [msv, viterbi, forward] = calibration_;
    if (version_ != 'a') {
      ScoreDistribution& distribution = *std::array{&msv, &viterbi, &forward}[index];
      distribution.location = fields.number<double>("a location");
      distribution.lambda = read_lambda(fields);
    } else if (index == 0) {
      msv.location = viterbi.location = fields.number<double>("a location");
    } else if (index == 1) {
      msv.lambda = viterbi.lambda = forward.lambda = read_lambda(fields);
    } else {
      forward.location = fields.number<double>("a location");
    }
  }

  double read_lambda(Fields& fields) const {
    const auto lambda = fields.number<double>("lambda");
    if (lambda <= 0) lines_.place.fail("lambda must be positive");
    return lambda;
  }

  void read_match(std::size_t k) {
    Fields fields = start_node(lines_, k, header_.length);
    const std::span<double> row = profile_.match.add_row();
    read_probabilities(fields, row);

    Annotation& annotation = profile_.annotation;
    const std::string_view map = fields.word("the MAP column");
    if (header_.map) annotation.map.push_back(to_number<std::uint64_t>(map).value_or(0));
    const auto read_column = [&](bool used, std::string& column) {
      const char symbol = fields.word("an annotation column").front();
      if (used) column += symbol;
    };
    if (version_ >= 'e') read_column(header_.consensus, annotation.consensus);
    read_column(header_.reference, annotation.reference);
    if (version_ >= 'f') read_column(header_.mask, annotation.mask);
    read_column(header_.structure, annotation.structure);
    fields.require_end();
    require_sum(k, "match emissions", sum_of(row));
  }

  // Nearly every insert line repeats the one before, and they hold 40% of a file's numbers.
  void read_inserts(Fields fields) {
    const std::span<double> row = profile_.insert.add_row();
    if (fields.rest() == last_inserts_) {
      std::ranges::copy(profile_.insert[profile_.insert.rows() - 2], row.begin());
      return;
    }
    last_inserts_ = fields.rest();
    read_probabilities(fields, row);
    fields.require_end();
  }

  void read_transitions(std::size_t k) {
    Fields fields = next_fields(lines_);
    std::array<double, 7> values{};
    read_probabilities(fields, values);
    const Transitions t{values[0], values[1], values[2], values[3],
                        values[4], values[5], values[6]};
    fields.require_end();
    // No score uses node M's transitions, or those out of a state that nothing enters.
    if (k < header_.length) {
      require_sum(k, "match transitions", t.mm + t.mi + t.md);
      if (k > 0 && t.mi > 0) require_sum(k, "insert transitions", t.im + t.ii);
      if (delete_entered_) require_sum(k, "delete transitions", t.dm + t.dd);
    }
    delete_entered_ = t.md > 0 || (delete_entered_ && t.dd > 0);
    profile_.transitions.push_back(t);
  }

  void require_sum(std::size_t k, std::string_view what, double sum) const {
    if (near_one(sum)) return;
    lines_.place.fail(fmt::format("the {} of node {} sum to {:.4g}, not 1", what, k, sum));
  }

  Lines& lines_;
  const char version_;
  Profile profile_;
  HmmerHeader header_;
  Calibration calibration_;
  unsigned statistics_seen_ = 0;
  std::string_view last_inserts_;
  bool delete_entered_ = false;
};

}  // namespace

Profile read_hmmer3(Lines& lines, char version) { return Hmmer3Parser(lines, version).parse(); }

}  // namespace stripehmm::detail
