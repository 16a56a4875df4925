// One line of the bracket format, `[ M->(M=0.9,I=0.1), I:(A=1,C=0,G=0,T=0) ] # comment`, for
// profiles and alignment profiles alike.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "io/text.hpp"
#include "stripehmm/alphabet.hpp"

namespace stripehmm::detail {

struct BracketGroup {
  std::string name;  ///< "M->" or "M:".
  std::string keys;  ///< One capital for each value.
  std::vector<double> values;

  bool has(char key) const { return keys.find(key) != std::string::npos; }
  /// 0 if the key is absent.
  double operator[](char key) const { return has(key) ? values[keys.find(key)] : 0; }
};

/// Every failure throws Error, naming the place.
class BracketLine {
 public:
  /// Values are finite and not negative, and no group or key comes twice.
  BracketLine(std::string_view line, const Place& place);

  const std::vector<BracketGroup>& groups() const { return groups_; }
  /// What follows the `#`, trimmed.
  std::string_view comment() const { return comment_; }
  bool has(std::string_view name) const;

  /// A group that must be there, with all of `keys`, any of `optional_keys`, and no others.
  const BracketGroup& group(std::string_view name, std::string_view keys,
                            std::string_view optional_keys = {}) const;
  /// The alphabet whose letters an emission group has.
  Alphabet alphabet(std::string_view name) const;
  /// The K values of an emission group, in the alphabet's order.
  std::vector<double> emissions(std::string_view name, Alphabet alphabet) const;

  /// Scales each group to sum to one. Refuses one that is more than 0.01 off.
  void normalise();

 private:
  const BracketGroup& find(std::string_view name) const;

  Place place_;
  std::vector<BracketGroup> groups_;
  std::string_view comment_;
};

/// An emission group from K values.
BracketGroup emission_group(std::string name, Alphabet alphabet, std::span<const double> values);

/// Appends one line, with the shortest numbers that read back exactly.
void append_bracket_line(std::string& text, std::span<const BracketGroup> groups,
                         std::string_view comment = {});

}  // namespace stripehmm::detail
