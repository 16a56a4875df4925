// Options that several commands share.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "arguments.hpp"
#include "stripehmm/isa.hpp"
#include "stripehmm/model.hpp"
#include "stripehmm/score.hpp"
#include "stripehmm/sequence_reader.hpp"

namespace stripehmm::cli {

/// Prints "stripehmm: MESSAGE" on standard error.
void tell(std::string_view message);

/// The positionals PROFILES and SEQUENCES.
void add_profiles(Arguments& arguments, std::string& path);
void add_sequences(Arguments& arguments, std::string& path);

/// After parsing: throws UsageError if both are standard input.
void require_one_pipe(const std::string& first, const std::string& second);

/// -o. It sets `path` to `-`, which is standard output to OutputFile.
void add_output(Arguments& arguments, std::string& path);

/// --threads. It sets `threads` to the number of CPUs that the process may use.
void add_threads(Arguments& arguments, std::size_t& threads);

/// --kernel.
void add_kernel(Arguments& arguments, Kernel& kernel);

/// --isa. It sets `isa` to the widest.
void add_isa(Arguments& arguments, Isa& isa);

/// --swentry, --swexit and --exit.
void add_swentry_options(Arguments& arguments, ModeOptions& mode);

/// --mode, --hits, --swentry, --swexit and --exit, as a section of the help.
void add_mode_options(Arguments& arguments, ModeOptions& mode);

/// --dots, --skip-bad and --force-alphabet, as a section of the help.
void add_sequence_options(Arguments& arguments, SequenceOptions& options);

}  // namespace stripehmm::cli
