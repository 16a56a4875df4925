#include "arrays.hpp"
#include "bindings.hpp"
#include "inputs.hpp"
#include "options.hpp"
#include "stripehmm/error.hpp"
#include "stripehmm/score_files.hpp"

namespace stripehmm::python {
namespace {

struct Settings {
  explicit Settings(const nb::dict& given) {
    Options options(given);
    options.take_mode(mode);
    options.take_isa(isa);
    options.take_kernel(job.score.kernel);
    options.take_threads(job.threads);
    options.choose("algorithm", job.score.algorithm, {"forward", "backward", "viterbi"});
    options.choose("strand", job.strand, {"forward", "reverse", "both"});
    options.finish();
  }

  ModeOptions mode;
  Isa isa = widest_isa();
  ScoreJob job;
};

class Scorer {
 public:
  Scorer(const Profile& profile, const nb::dict& options)
      : settings_(options), profile_(profile, settings_.mode, settings_.isa) {
    if (settings_.job.strand != Strand::forward) throw nb::type_error("unknown option 'strand'");
  }

  double one(const nb::str& text) const {
    std::vector<Code> residues = encoded(text);
    const ScoreOptions options = settings_.job.score;
    // One pass of a vector kernel stays brief for far longer than `Effort` allows a whole job.
    const std::size_t brief_cells = options.kernel == Kernel::reference ? 2'000'000 : 50'000'000;
    if (residues.size() * (profile_.model().length() + 16) <= brief_cells) {
      const WithoutGil released;
      return bits(profile_, residues, options);
    }
    return run_task({}, [profile = profile_, residues = std::move(residues), options](Task&) {
      return bits(profile, residues, options);
    });
  }

  nb::object batch(const Input& input) const {
    const Effort effort = input.effort(profile_.model().length());
    ScoreJob options = settings_.job;
    options.threads = effort.threads(options.threads);
    return to_array(run_task(effort, [profile = profile_, input, options](Task& task) {
      // Larger blocks fill the lanes better. These take some 10 ms, so threads still share a job.
      const std::size_t block_bytes =
          std::clamp<std::size_t>(200'000'000 / profile.model().length(), 128 << 10, 2 << 20);
      SequenceReader reader = input.open(profile.model().alphabet, block_bytes);
      std::vector<double> scores;
      score_sequences({&profile, 1}, reader, options,
                      [&](std::size_t, std::span<const ScoreRow> rows) {
                        task.checkpoint();
                        for (const ScoreRow& row : rows) scores.push_back(row.score.bits);
                      });
      return scores;
    }));
  }

 private:
  static double bits(const PreparedProfile& profile, Residues residues, ScoreOptions options) {
    thread_local Workspace workspace;
    return score(profile, residues, workspace, options).bits;
  }

  std::vector<Code> encoded(const nb::str& text) const {
    const Alphabet alphabet = profile_.model().alphabet;
    std::string_view letters;
    try {
      if (nb::try_cast(text, letters)) return encode(alphabet, letters);
    } catch (const Error&) {  // The reader knows what gaps, spaces and dots mean.
    }
    const Source record = source_of_records(nb::list(nb::make_tuple(text)));
    return read_sequences(record, alphabet, {.force_alphabet = true}).at(0).residues;
  }

  Settings settings_;
  PreparedProfile profile_;
};

struct Scores {
  std::vector<std::string> names;
  std::vector<std::int64_t> length;  // These three are [profile][name].
  std::vector<double> log_prob, bits;
};

Scores score_all(const Library& library, const Input& input, const Settings& settings, Task& task) {
  std::vector<PreparedProfile> profiles;
  for (const Profile& profile : library.profiles) {
    task.checkpoint();
    profiles.emplace_back(profile, settings.mode, settings.isa);
  }
  SequenceReader reader = input.open(library.alphabet());
  Scores scores;
  std::vector<std::vector<std::pair<std::int64_t, Score>>> by_profile(profiles.size());
  score_sequences(profiles, reader, settings.job,
                  [&](std::size_t n, std::span<const ScoreRow> rows) {
                    task.checkpoint();
                    for (const ScoreRow& row : rows) {
                      if (n == 0) scores.names.emplace_back(row.sequence);
                      by_profile[n].emplace_back(row.length, row.score);
                    }
                  });
  const std::size_t size = profiles.size() * scores.names.size();
  scores.length.reserve(size);
  scores.log_prob.reserve(size);
  scores.bits.reserve(size);
  for (auto& rows : by_profile) {
    for (const auto& [length, score] : std::exchange(rows, {})) {
      scores.length.push_back(length);
      scores.log_prob.push_back(score.log_prob);
      scores.bits.push_back(score.bits);
    }
  }
  return scores;
}

nb::dict score_grid(const Library& library, const Input& input, const nb::dict& options) {
  const Effort effort = input.effort(library.nodes());
  Settings settings(options);
  settings.job.threads = effort.threads(settings.job.threads);
  Scores scores =
      run_task(effort, [=](Task& task) { return score_all(library, input, settings, task); });
  const nb::tuple shape = nb::make_tuple(library.profiles.size(), scores.names.size());
  nb::dict grid;
  grid["profile"] = to_column(library.profiles, &Profile::name);
  grid["sequence"] = to_column(scores.names);
  grid["length"] = to_array(std::move(scores.length)).attr("reshape")(shape);
  grid["log_prob"] = to_array(std::move(scores.log_prob)).attr("reshape")(shape);
  grid["bits"] = to_array(std::move(scores.bits)).attr("reshape")(shape);
  return grid;
}

}  // namespace

void bind_score(nb::module_& core) {
  nb::class_<Scorer>(core, "Scorer")
      .def(nb::init<const Profile&, const nb::dict&>())
      .def("one", &Scorer::one)
      .def("batch", &Scorer::batch);
  core.def("score", &score_grid);
}

}  // namespace stripehmm::python
