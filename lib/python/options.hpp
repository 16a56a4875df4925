// Keyword arguments, read into the library's own structs so that those keep the defaults.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/string_view.h>

#include <cmath>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "stripehmm/error.hpp"
#include "stripehmm/isa.hpp"
#include "stripehmm/model.hpp"
#include "stripehmm/score.hpp"

namespace stripehmm::python {

namespace nb = nanobind;

/// The words for an enum's values, in their order.
using Words = std::vector<std::string_view>;

extern const Words alphabet_words, format_words;

inline std::string_view word_of(Alphabet alphabet) {
  return alphabet_words.at(static_cast<std::size_t>(alphabet));
}

/// Throws Error, naming `option` and its words, unless `word` is one of them.
std::size_t index_of(std::string_view option, std::string_view word, const Words& words);

inline Alphabet alphabet_of(std::string_view word) {
  return static_cast<Alphabet>(index_of("alphabet", word, alphabet_words));
}

/// An option that is absent or None leaves its variable as it is.
class Options {
 public:
  explicit Options(const nb::dict& given) { left_.update(given); }

  /// Returns whether it was given. Raises TypeError for a value of another type, and Error for NaN.
  template <class T>
  bool take(const char* name, T& value) {
    const nb::object given = left_.attr("pop")(name, nb::none());
    if (given.is_none()) return false;
    if (!nb::try_cast(given, value)) refuse(name, given);
    if constexpr (std::is_same_v<T, double> || std::is_same_v<T, std::optional<double>>) {
      if (std::isnan(nb::cast<double>(given))) throw Error(std::string(name) + " cannot be NaN");
    }
    return true;
  }

  /// For an enum, or an optional one.
  template <class T>
  bool choose(const char* name, T& value, const Words& words) {
    std::string word;
    if (!take(name, word)) return false;
    const std::size_t index = index_of(name, word, words);
    if constexpr (std::is_enum_v<T>) {
      value = static_cast<T>(index);
    } else {
      value = static_cast<typename T::value_type>(index);
    }
    return true;
  }

  void take_mode(ModeOptions& mode);
  void take_kernel(Kernel& kernel);
  void take_isa(Isa& isa);
  void take_threads(std::size_t& threads);

  /// Raises TypeError if an option has not been taken.
  void finish() const;

 private:
  [[noreturn]] static void refuse(const char* name, nb::handle given);

  nb::dict left_;
};

/// What `take_mode` reads.
nb::dict options_of(const ModeOptions& mode);

}  // namespace stripehmm::python
