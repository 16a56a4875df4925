#include "arrays.hpp"
#include "bindings.hpp"
#include "inputs.hpp"
#include "options.hpp"
#include "stripehmm/check_files.hpp"
#include "stripehmm/error.hpp"

namespace stripehmm::python {
namespace {

// `make_cases()` runs without the GIL.
template <class MakeCases>
nb::dict run_check(Options& options, MakeCases make_cases) {
  CheckOptions settings;
  options.take_threads(settings.threads);
  options.finish();
  const CheckReport report = run_task([=](Task& task) mutable {
    settings.progress = [&](const CheckReport&) { task.checkpoint(); };
    return check_cases(make_cases(), settings);
  });
  Table table(report.results());
  table.add("kernel", &CheckResult::kernel);
  table.add("mode", &CheckResult::mode);
  table.add("comparisons", &CheckResult::comparisons);
  table.add("worst_error", &CheckResult::error);
  table.add("allowed", &CheckResult::allowed);
  table.add("profile", &CheckResult::profile);
  table.add("sequence", &CheckResult::sequence);
  table.add("passed", &CheckResult::passed);
  return table.columns();
}

nb::dict check_hard_cases(const nb::dict& given) {
  Options options(given);
  std::uint64_t seed = 1;
  options.take("seed", seed);
  return run_check(options, [seed] { return hard_cases(seed); });
}

nb::dict check_given(const Library& library, const Input& input, const nb::dict& given) {
  Options options(given);
  return run_check(options, [library, input] {
    SequenceReader reader = input.open(library.alphabet());
    const std::vector<Sequence> sequences = read_sequences(reader);
    if (sequences.empty()) throw Error("there is no sequence to check");
    constexpr std::size_t case_size = 128;  // It fills the batch kernels' lanes.
    std::vector<CheckCase> cases;
    for (const Profile& profile : library.profiles) {
      if (letter_count(profile.alphabet) != letter_count(library.alphabet())) {
        throw Error("the profiles must be all protein or all nucleic");
      }
      for (std::size_t n = 0; n < sequences.size(); ++n) {
        if (n % case_size == 0) cases.push_back({profile});
        cases.back().sequences.push_back(sequences[n]);
      }
    }
    return cases;
  });
}

}  // namespace

void bind_check(nb::module_& core) {
  core.def("check_hard_cases", &check_hard_cases);
  core.def("check", &check_given);
}

}  // namespace stripehmm::python
