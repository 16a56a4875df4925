#include "io/bracket_line.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "io/distribution.hpp"

namespace stripehmm::detail {
namespace {

std::string_view letters(Alphabet alphabet) {
  return symbols(alphabet).substr(0, letter_count(alphabet));
}

class Tokenizer {
 public:
  Tokenizer(std::string_view line, const Place& place) : rest_(line), place_(place) {}

  bool accept(std::string_view token) {
    rest_ = trim_front(rest_);
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }
  void expect(std::string_view token) {
    if (!accept(token)) fail(quoted(token));
  }
  std::string_view comment() {
    if (!accept("#") && !rest_.empty()) fail("the end of the line");
    return trim(rest_);
  }

  BracketGroup group() {
    BracketGroup group{std::string(1, letter())};
    if (accept(":")) {
      group.name += ":";
    } else {
      expect("->");
      group.name += "->";
    }
    expect("(");
    do {
      const char key = letter();
      if (group.has(key)) place_.fail(fmt::format("{} has {} twice", group.name, key));
      expect("=");
      group.keys += key;
      group.values.push_back(number());
    } while (accept(","));
    expect(")");
    return group;
  }

 private:
  char letter() {
    rest_ = trim_front(rest_);
    const char capital = rest_.empty() ? '\0' : static_cast<char>(rest_.front() & ~('a' - 'A'));
    if (capital < 'A' || capital > 'Z') fail("a letter");
    rest_.remove_prefix(1);
    return capital;
  }

  double number() {
    const std::string_view word = rest_.substr(0, rest_.find_first_of(",)"));
    const std::optional<double> value = to_number<double>(trim(word));
    if (!value || *value < 0) fail("a number that is not negative");
    rest_.remove_prefix(word.size());
    return *value;
  }

  [[noreturn]] void fail(std::string_view what) const {
    place_.fail(fmt::format("expected {}, found {}", what,
                            rest_.empty() ? "the end of the line" : quoted(rest_.substr(0, 20))));
  }

  std::string_view rest_;
  const Place& place_;
};

}  // namespace

BracketLine::BracketLine(std::string_view line, const Place& place) : place_(place) {
  Tokenizer tokens(line, place);
  tokens.accept(byte_order_mark);
  tokens.expect("[");
  do {
    BracketGroup next = tokens.group();
    if (has(next.name)) place.fail(fmt::format("the line has {} twice", next.name));
    groups_.push_back(std::move(next));
  } while (tokens.accept(","));
  tokens.expect("]");
  comment_ = tokens.comment();
}

bool BracketLine::has(std::string_view name) const {
  return std::ranges::find(groups_, name, &BracketGroup::name) != groups_.end();
}

const BracketGroup& BracketLine::find(std::string_view name) const {
  const auto found = std::ranges::find(groups_, name, &BracketGroup::name);
  if (found == groups_.end()) place_.fail(fmt::format("the line has no {} group", name));
  return *found;
}

const BracketGroup& BracketLine::group(std::string_view name, std::string_view keys,
                                       std::string_view optional_keys) const {
  const BracketGroup& found = find(name);
  for (const char key : keys) {
    if (!found.has(key)) place_.fail(fmt::format("{} has no value for {}", name, key));
  }
  for (const char key : found.keys) {
    if (keys.find(key) == keys.npos && optional_keys.find(key) == keys.npos) {
      place_.fail(fmt::format("{} cannot have a value for {}", name, key));
    }
  }
  return found;
}

Alphabet BracketLine::alphabet(std::string_view name) const {
  const BracketGroup& found = find(name);
  if (found.keys.find_first_not_of("ACGTU") != std::string::npos) return Alphabet::amino;
  return found.has('U') ? Alphabet::rna : Alphabet::dna;
}

std::vector<double> BracketLine::emissions(std::string_view name, Alphabet alphabet) const {
  const BracketGroup& found = group(name, letters(alphabet));
  std::vector<double> values;
  for (const char letter : letters(alphabet)) values.push_back(found[letter]);
  return values;
}

void BracketLine::normalise() {
  for (BracketGroup& each : groups_) {
    const double sum = sum_of(each.values);
    if (!near_one(sum)) place_.fail(fmt::format("{} sums to {:.4g}, not 1", each.name, sum));
    // Values that are one but for rounding stay as written, so that a saved model reads back whole.
    if (std::abs(sum - 1) > 1e-14) detail::normalise(each.values);
    for (double& value : each.values) value = std::min(value, 1.0);
  }
}

BracketGroup emission_group(std::string name, Alphabet alphabet, std::span<const double> values) {
  return {std::move(name), std::string(letters(alphabet)), {values.begin(), values.end()}};
}

void append_bracket_line(std::string& text, std::span<const BracketGroup> groups,
                         std::string_view comment) {
  const char* separator = "[ ";
  for (const BracketGroup& group : groups) {
    text += std::exchange(separator, ", ") + group.name;
    for (std::size_t n = 0; n < group.keys.size(); ++n) {
      text += fmt::format("{}{}={}", n == 0 ? '(' : ',', group.keys[n], group.values[n]);
    }
    text += ')';
  }
  text += comment.empty() ? " ]\n" : " ] # " + replace_blanks(comment, ' ') + '\n';
}

}  // namespace stripehmm::detail
