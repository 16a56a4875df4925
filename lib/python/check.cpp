#include "arrays.hpp"
#include "bindings.hpp"
#include "inputs.hpp"
#include "options.hpp"
#include "stripehmm/check_files.hpp"
#include "stripehmm/error.hpp"

namespace stripehmm::python {
namespace {

// `check_all(settings)` runs without the GIL.
template <class CheckAll>
nb::dict run_check(Options& options, CheckAll check_all) {
  CheckOptions settings;
  options.take_threads(settings.threads);
  options.finish();
  const CheckReport report = run_task({}, [=](Task& task) mutable {
    settings.progress = [&](const CheckReport&) { task.checkpoint(); };
    return check_all(settings);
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
  return run_check(options, [seed](const CheckOptions& settings) {
    return check_cases(hard_cases(seed), settings);
  });
}

// A case has its own copy of a profile and of some sequences, so only a few are held at a time.
CheckReport check_pairs(std::span<const Profile> profiles, std::span<const Sequence> sequences,
                        const CheckOptions& settings) {
  constexpr std::size_t case_size = 128;  // It fills the batch kernels' lanes.
  constexpr std::size_t cases_a_thread = 32;
  CheckReport total;
  std::vector<CheckCase> cases;
  const auto flush = [&] {
    const CheckReport report = check_cases(std::exchange(cases, {}), settings);
    for (const CheckResult& result : report.results()) total.add(result);
  };
  for (const Profile& profile : profiles) {
    for (std::size_t n = 0; n < sequences.size(); n += case_size) {
      const auto some = sequences.subspan(n, std::min(case_size, sequences.size() - n));
      cases.push_back({profile, {some.begin(), some.end()}});
      if (cases.size() == cases_a_thread * settings.threads) flush();
    }
  }
  flush();
  return total;
}

nb::dict check_given(const Library& library, const Input& input, const nb::dict& given) {
  for (const Profile& profile : library.profiles) {
    if (letter_count(profile.alphabet) != letter_count(library.alphabet())) {
      throw Error("the profiles must be all protein or all nucleic");
    }
  }
  Options options(given);
  return run_check(options, [library, input](const CheckOptions& settings) {
    SequenceReader reader = input.open(library.alphabet());
    const std::vector<Sequence> sequences = read_sequences(reader);
    if (sequences.empty()) throw Error("there is no sequence to check");
    return check_pairs(library.profiles, sequences, settings);
  });
}

}  // namespace

void bind_check(nb::module_& core) {
  core.def("check_hard_cases", &check_hard_cases);
  core.def("check", &check_given);
}

}  // namespace stripehmm::python
