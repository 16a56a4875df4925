// The conformance check as a whole job, on several threads. The scalar reference sets its pace.
// A kernel that disagrees is a result, not an Error. A bad input is one, and so is a number of
// threads that is not from 1 to `max_threads`.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string>

#include "stripehmm/check.hpp"
#include "stripehmm/export.hpp"
#include "stripehmm/sequence_reader.hpp"
#include "stripehmm/source.hpp"

namespace stripehmm {

struct CheckOptions {
  /// The caller's own kernels, which threads will share. With none, the library's are checked.
  std::span<const CheckedKernel> kernels;
  std::size_t threads = 1;
  /// Gets the report so far, from time to time. An exception from it ends the job.
  std::function<void(const CheckReport&)> progress;
};

STRIPEHMM_API CheckReport check_cases(std::span<const CheckCase> cases,
                                      const CheckOptions& options = {});

/// Every profile against every sequence, streamed. Throws Error if there is no sequence.
STRIPEHMM_API CheckReport check_files(const Source& profiles, const Source& sequences,
                                      SequenceOptions reading = {},
                                      const CheckOptions& options = {});

/// The `check` command's table: a header, and one line for each kernel and mode.
STRIPEHMM_API std::string format_report(const CheckReport& report);

}  // namespace stripehmm
