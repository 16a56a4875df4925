#include "stripehmm/check_files.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "io/text.hpp"
#include "jobs/pair_stream.hpp"
#include "stripehmm/error.hpp"

namespace stripehmm {
namespace {

// Enough sequences to fill the batch kernels' lanes, and few enough to share out the slow
// reference.
constexpr std::size_t block_bytes = std::size_t{64} << 10;
constexpr std::size_t window_bytes = std::size_t{16} << 20;

CheckReport check_one(const CheckCase& test, const CheckOptions& options) {
  CheckReport report;
  if (test.sequences.empty()) return report;
  options.kernels.empty() ? check(test, report) : check(test, options.kernels, report);
  return report;
}

auto merger(CheckReport& total, const CheckOptions& options) {
  return [&](const CheckReport& part) {
    for (const CheckResult& result : part.results()) total.add(result);
    if (options.progress) options.progress(total);
  };
}

}  // namespace

CheckReport check_cases(std::span<const CheckCase> cases, const CheckOptions& options) {
  CheckReport total;
  std::size_t next = 0;
  detail::run_in_order(
      options.threads, [&] { return next < cases.size() ? std::optional(next++) : std::nullopt; },
      [&](std::size_t n, std::size_t) { return check_one(cases[n], options); },
      merger(total, options));
  return total;
}

CheckReport check_files(const Source& profiles, const Source& sequences, SequenceOptions reading,
                        const CheckOptions& options) {
  reading.block_bytes = std::min(reading.block_bytes, block_bytes);
  detail::PairStream stream(profiles, sequences, reading, window_bytes);
  CheckReport total;
  detail::run_pairs(
      stream, reading, options.threads, [](Profile profile) { return profile; },
      [&](const Profile& profile, const auto& shared, std::size_t) {
        const SequenceBatch& batch = shared->get();
        CheckCase test{profile, {}};
        for (std::size_t n = 0; n < batch.size(); ++n) test.sequences.push_back(batch.sequence(n));
        return check_one(test, options);
      },
      merger(total, options));
  if (total.results().empty()) throw Error(sequences.name() + ": there is no sequence to check");
  return total;
}

std::string format_report(const CheckReport& report) {
  std::string text = "kernel\tmode\tcomparisons\tworst_error\tallowed\tprofile\tsequence\tresult\n";
  for (const CheckResult& result : report.results()) {
    text += fmt::format("{}\t{}\t{}\t{:.3g}\t{:.3g}\t{}\t{}\t{}\n", result.kernel, result.mode,
                        result.comparisons, result.error, result.allowed,
                        detail::tsv_field(result.profile), detail::tsv_field(result.sequence),
                        result.passed() ? "ok" : "FAILED");
  }
  return text;
}

}  // namespace stripehmm
