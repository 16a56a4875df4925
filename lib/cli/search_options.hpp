// The arguments that `search` and `scan` share, under HMMER's names.
#pragma once

#include <string>

#include "arguments.hpp"
#include "stripehmm/search.hpp"

namespace stripehmm::cli {

class SearchArguments {
 public:
  /// Declares them. `format_option` is --tformat or --qformat.
  SearchArguments(Arguments& arguments, std::string_view format_option);

  /// After parsing. Throws UsageError for options that exclude each other.
  void settle();

  std::string profiles, sequences;
  SearchOptions options;
  SequenceOptions sequence_options;

 private:
  void add_thresholds();
  void add_filters();
  void add_others(std::string_view format_option);

  Arguments& arguments_;
};

}  // namespace stripehmm::cli
