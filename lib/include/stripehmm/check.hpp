// The conformance check: kernels against the scalar reference, on this CPU.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "stripehmm/export.hpp"
#include "stripehmm/matrix.hpp"
#include "stripehmm/model.hpp"
#include "stripehmm/profile.hpp"
#include "stripehmm/sequence.hpp"

namespace stripehmm {

/// A profile and the sequences to try it on.
struct CheckCase {
  Profile profile;
  std::vector<Sequence> sequences;
};

/// The worst that one kernel did in one mode.
struct CheckResult {
  std::string kernel;  ///< Such as "forward/log/avx2".
  std::string mode;    ///< Such as "glocal/multi".
  std::uint64_t comparisons = 0;
  /// The error that came nearest to its allowance, in the kernel's own unit (bits for a score).
  double error = 0, allowed = 0;
  std::string profile, sequence;  ///< Where.

  bool passed() const { return error <= allowed; }
};

/// Gathers comparisons into one result for each kernel and mode.
class STRIPEHMM_API CheckReport {
 public:
  /// Adds one comparison, or the worst of several. A NaN error counts as infinite.
  void add(CheckResult result);

  /// In the order in which they first came.
  const std::vector<CheckResult>& results() const { return results_; }
  bool passed() const;

 private:
  std::vector<CheckResult> results_;
  std::map<std::pair<std::string, std::string>, std::size_t> index_;
};

/// A scoring kernel to hold to the reference. It fills one score for each sequence.
struct CheckedKernel {
  std::string name;
  Algorithm algorithm = Algorithm::forward;
  std::function<void(const Model&, std::span<const Residues>, std::span<Score>)> score;
};

/// What every scoring kernel keeps to: 0.002 bit, plus 2e-6 of the score's size.
STRIPEHMM_API double allowed_error_bits(double reference_bits);

/// Seeded profiles and sequences that are hard on kernels: lengths around each lane count, zero
/// probabilities, long gaps, repeats, ambiguity codes, stops and empty sequences.
STRIPEHMM_API std::vector<CheckCase> hard_cases(std::uint64_t seed = 1);

/// Runs the caller's kernels on one case in every mode, and adds to `report`.
STRIPEHMM_API void check(const CheckCase& test, std::span<const CheckedKernel> kernels,
                         CheckReport& report);

/// The same for every kernel of the library, on every instruction set that this machine can run.
STRIPEHMM_API void check(const CheckCase& test, CheckReport& report);

}  // namespace stripehmm
