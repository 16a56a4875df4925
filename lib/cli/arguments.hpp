// A command's arguments. It declares them, bound to its own variables, and calls `parse`.
// CLI11 does the parsing, and stays in arguments.cpp because it is slow to compile.
#pragma once

#include <charconv>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace stripehmm::cli {

/// A mistake on the command line. The program prints it and exits with status 2.
class UsageError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// One argument, as its command declared it. A flag has no label.
struct Declaration {
  std::string names, label, help, section;
  bool required = false;

  bool is_positional() const { return !names.starts_with('-'); }
};

/// What `parse` throws at --help.
struct HelpRequest {
  std::string text;
  std::vector<Declaration> arguments;
};

/// T, for both T and std::optional<T>.
template <class T>
struct Plain {
  using type = T;
};
template <class T>
struct Plain<std::optional<T>> {
  using type = T;
};

template <class T>
using Choices = std::vector<std::pair<std::string_view, T>>;

/// Throws UsageError unless `text` is one number of type T, from `least` to `most`.
template <class T>
T parse_number(const std::string& text, T least = std::numeric_limits<T>::lowest(),
               T most = std::numeric_limits<T>::max()) {
  T value{};
  const char* const end = text.data() + text.size();
  const auto [after, error] = std::from_chars(text.data() + text.starts_with('+'), end, value);
  if (error == std::errc{} && after == end && value >= least && value <= most) return value;
  if constexpr (std::is_integral_v<T>) {
    throw UsageError("expected a whole number from " + std::to_string(least) + " to " +
                     std::to_string(most));
  }
  throw UsageError("expected a number");
}

/// `names` is a list such as "-o,--output". A variable keeps its value if its option is not given.
class Arguments {
 public:
  Arguments(std::string_view command, std::string_view summary, std::vector<std::string> words);
  ~Arguments();

  void positional(std::string_view name, std::string& value, std::string_view help);
  void positional(std::string_view name, std::optional<std::string>& value, std::string_view help);
  void positional(std::string_view name, std::vector<std::string>& values, std::string_view help);

  void flag(std::string_view names, bool& value, std::string_view help);

  /// For a string or a number, or an optional one. `label` stands for it in the help.
  template <class T>
  void option(std::string_view names, std::string_view label, T& value, std::string_view help) {
    using Value = typename Plain<T>::type;
    on_option(names, label, help, [&value](const std::string& text) {
      if constexpr (std::is_arithmetic_v<Value>) {
        value = parse_number<Value>(text);
      } else {
        value = text;
      }
    });
  }

  /// For a whole number N from `least` to `most`.
  void count(std::string_view names, std::size_t& value, std::size_t least, std::size_t most,
             std::string_view help) {
    on_option(names, "N", help, [&value, least, most](const std::string& text) {
      value = parse_number(text, least, most);
    });
  }

  /// For one of a few named values, or an optional one.
  template <class T>
  void choice(std::string_view names, T& value, Choices<typename Plain<T>::type> choices,
              std::string_view help) {
    std::string label;
    for (const auto& each : choices) label += (label.empty() ? "" : "|") + std::string(each.first);
    on_option(names, label, help, [&value, choices, label](const std::string& text) {
      for (const auto& [word, meaning] : choices) {
        if (word != text) continue;
        value = meaning;
        return;
      }
      throw UsageError("expected " + label);
    });
  }

  /// `take` may throw UsageError, to which the option's name and value are added.
  void on_option(std::string_view names, std::string_view label, std::string_view help,
                 std::function<void(const std::string&)> take);
  void on_flag(std::string_view names, std::string_view help, std::function<void()> take);

  /// Puts the options that follow under a heading in the help.
  void section(std::string_view heading);

  /// Lets a long option be cut to any start that no other has, as HMMER's may be.
  void allow_abbreviations();

  /// Throws UsageError, by name for an unknown option, or HelpRequest.
  void parse();

  /// After `parse`: whether an option, by one of its names, was given.
  bool given(std::string_view name) const;

  /// The whole command line, for outputs that record it.
  const std::string& command_line() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace stripehmm::cli
