#include "stripehmm/train.hpp"

#include <nanobind/stl/vector.h>

#include "arrays.hpp"
#include "bindings.hpp"
#include "inputs.hpp"
#include "options.hpp"
#include "stripehmm/error.hpp"
#include "stripehmm/serialise.hpp"

namespace stripehmm::python {
namespace {

void take_counting(Options& options, CountOptions& counting) {
  options.take_threads(counting.threads);
  options.take_kernel(counting.kernel);
  options.take_isa(counting.isa);
}

TrainOptions train_options(const nb::dict& given) {
  Options options(given);
  TrainOptions train;
  const Profile* start = nullptr;
  if (options.take("start", start)) train.start = *start;
  options.take("name", train.name);
  options.choose("format", train.format, format_words);
  take_counting(options, train.counting);
  BaumWelchOptions& plain = train.plain;
  options.take_mode(plain.mode);
  options.choose("schedule", plain.schedule, {"joint", "shared-first", "conditional"});
  options.take("iterations", plain.iterations);
  options.take("tie", plain.tied);
  bool prior = true;
  options.take("prior", prior);
  if (!prior) plain.prior = Prior{};
  std::vector<std::string> fixed;
  options.take("fix", fixed);
  for (const std::string& group : fixed) plain.fixed.push_back(parse_fixed(group));
  options.finish();
  return train;
}

// Returns the profile and the history of `run(task, on_step)`.
template <class Run>
nb::tuple record(Run run) {
  struct Row {
    std::size_t iteration, nodes;
    double log_prob, objective;
  };
  auto [profile, rows] = run_task({}, [run = std::move(run)](Task& task) {
    std::vector<Row> steps;
    TrainingStep last = run(task, [&](const TrainingStep& step) {
      task.checkpoint();
      steps.push_back({step.iteration, step.profile.length(), step.log_prob, step.objective()});
    });
    return std::pair(std::move(last.profile), std::move(steps));
  });
  Table history(rows);
  history.add("iteration", &Row::iteration);
  history.add("nodes", &Row::nodes);
  history.add("log_prob", &Row::log_prob);
  history.add("objective", &Row::objective);
  return nb::make_tuple(std::move(profile), history.columns());
}

nb::tuple train_on_sequences(const Sequences& sequences, const nb::dict& given) {
  return record([sequences, options = train_options(given)](Task&, const StepCallback& on_step) {
    return train(sequences.alphabet, *sequences.all, options, on_step);
  });
}

// `count(profile, mode)` gives what `count_part` does, for each part of the sequences.
nb::tuple train_on_counts(nb::handle count, std::size_t sequence_count, const nb::dict& given) {
  return record([=, options = train_options(given)](Task& task, const StepCallback& on_step) {
    const auto source = [&](const Profile& profile, const ModeOptions& mode) {
      SummedCounts total{Counts(profile.alphabet, profile.length())};
      task.on_caller([&] {
        for (const nb::handle part : count(Profile(profile), options_of(mode))) {
          total.add(deserialise_counts(view_of(nb::cast<nb::bytes>(part))));
        }
      });
      return total;
    };
    return train(source, sequence_count, options, on_step);
  });
}

nb::bytes count_part(const Sequences& sequences, const Profile& profile, const nb::dict& given) {
  Options options(given);
  ModeOptions mode;
  CountOptions counting;
  options.take_mode(mode);
  take_counting(options, counting);
  options.finish();
  return to_bytes(run_task(
      {}, [=](Task&) { return serialise(sum_counts(profile, mode, *sequences.all, counting)); }));
}

}  // namespace

void bind_train(nb::module_& core) {
  core.def("train", &train_on_sequences);
  core.def("train_on_counts", &train_on_counts);
  core.def("count", &count_part);
}

}  // namespace stripehmm::python
