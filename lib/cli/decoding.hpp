// The arguments that `align`, `decode` and `counts` share.
#pragma once

#include <string>
#include <string_view>

#include "arguments.hpp"
#include "stripehmm/decode_jobs.hpp"

namespace stripehmm::cli {

struct DecodingArguments {
  /// Declares PROFILE and SEQUENCES. The command's own options follow.
  explicit DecodingArguments(Arguments& arguments);

  /// Declares the shared options, and parses. The model is single-hit unless --hits says otherwise.
  /// `consequence` ends the warning about a sequence that the model cannot emit.
  void parse(Arguments& arguments, std::string_view consequence);

  std::string profile, sequences, output;
  ModeOptions mode;
  SequenceOptions reading;
  Isa isa = widest_isa();
  DecodeJob job;
};

/// --path and --seed.
void add_path_options(Arguments& arguments, PathChoice& choice);

/// After parsing: throws UsageError if `option` was given though what it `needs` is not `met`.
void require_for(const Arguments& arguments, std::string_view option, bool met,
                 std::string_view needs);

}  // namespace stripehmm::cli
