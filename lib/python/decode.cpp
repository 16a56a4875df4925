#include <fmt/core.h>

#include <cmath>
#include <numeric>

#include "arrays.hpp"
#include "bindings.hpp"
#include "inputs.hpp"
#include "options.hpp"
#include "stripehmm/decode_jobs.hpp"
#include "stripehmm/error.hpp"

namespace stripehmm::python {
namespace {

PreparedProfile take_prepared(const Profile& profile, Options& options, DecodeJob& job) {
  ModeOptions mode{.hits = Hits::single};
  Isa isa = widest_isa();
  options.take_mode(mode);
  options.take_isa(isa);
  options.take_kernel(job.decode.kernel);
  options.take_threads(job.threads);
  options.finish();
  return PreparedProfile(profile, mode, isa);
}

struct Decoding {
  Sequence sequence;
  Score score;
  Posteriors posteriors;
  Counts counts;
  AccuratePath path;
};

Decoding decode_one(const PreparedProfile& profile, const Input& input,
                    const DecodeOptions& options, bool states, const Task& task) {
  const Model& model = profile.model();
  SequenceReader reader = input.open(model.alphabet);
  std::optional<Sequence> sequence = reader.next();
  if (!sequence || reader.next()) throw Error("decode takes exactly one sequence");
  Decoding found{std::move(*sequence)};
  const Residues x = found.sequence.residues;
  Workspace workspace;
  found.posteriors = states ? posteriors(profile, x, workspace, options)
                            : Posteriors{hit_posteriors(profile, x, workspace, options)};
  found.score = model.to_score(found.posteriors.log_odds, model.scored_part(x));
  task.checkpoint();
  found.counts = expected_counts(profile, x, workspace, options);
  task.checkpoint();
  found.path = alignment_path(profile, x, workspace, options);
  return found;
}

std::vector<std::size_t> one_to(std::size_t last) {
  std::vector<std::size_t> numbers(last);
  std::iota(numbers.begin(), numbers.end(), 1);
  return numbers;
}

nb::dict residue_table(const Decoding& found) {
  const std::vector<ResiduePosterior>& p = found.posteriors.residues;
  const std::string_view letters = symbols(found.counts.alphabet);
  const bool possible = std::isfinite(found.posteriors.log_odds);
  const auto positions = one_to(p.size() - 1);
  Table table(positions);
  table.add("position", std::identity{});
  table.add("residue", [&](auto i) { return letters.substr(found.sequence.residues[i - 1], 1); });
  table.add("n", [&](auto i) { return p[i].n; });
  table.add("j", [&](auto i) { return p[i].j; });
  table.add("c", [&](auto i) { return p[i].c; });
  table.add("inside", [&](auto i) { return possible ? std::max(p[i].inside(), 0.0F) : 0; });
  table.add("begin", [&](auto i) { return p[i].begin; });
  table.add("end", [&](auto i) { return p[i].end; });
  return table.columns();
}

nb::dict node_table(const Counts& counts) {
  const auto nodes = one_to(counts.length());
  Table table(nodes);
  table.add("node", std::identity{});
  table.add("match",
            [&](auto k) { return std::reduce(counts.match[k].begin(), counts.match[k].end()); });
  table.add("insert", [&](auto k) { return counts.transitions[k].mi + counts.transitions[k].ii; });
  table.add("direct_entry", [&](auto k) { return counts.entry[k]; });
  table.add("wing_entry", [&](auto k) { return counts.wing_entry[k]; });
  table.add("direct_exit", [&](auto k) { return counts.exit[k]; });
  table.add("wing_exit", [&](auto k) { return counts.wing_exit[k]; });
  return table.columns();
}

nb::dict path_table(const Path& path) {
  std::vector<std::size_t> hits;
  for (std::size_t n = 0; n < path.hits.size(); ++n) {
    hits.insert(hits.end(), path.hits[n].step_count, n + 1);
  }
  Table table(path.steps);
  table.columns()["hit"] = to_column(hits);
  table.add("state", [](const Step& step) {
    return std::string_view("MID").substr(static_cast<std::size_t>(step.state), 1);
  });
  table.add("node", &Step::node);
  table.add("position", &Step::residue);
  return table.columns();
}

// Without row 0 and column 0.
nb::object states_of(Grid<float> grid) {
  if (grid.empty()) return nb::none();
  auto holder = std::make_unique<Grid<float>>(std::move(grid));
  float* const data = holder->values().data();
  const std::size_t rows = holder->rows(), columns = holder->columns();
  const nb::slice rest(nb::int_(1), nb::none(), nb::none());
  return adopt(std::move(holder), data, {rows, columns})[nb::make_tuple(rest, rest)];
}

nb::dict decode(const Profile& profile, const Input& input, const nb::dict& given) {
  Options options(given);
  bool states = true;
  DecodeJob settings;
  options.take("states", states);
  const PreparedProfile prepared = take_prepared(profile, options, settings);
  Decoding found = run_task(input.effort(profile.length()), [=](Task& task) {
    return decode_one(prepared, input, settings.decode, states, task);
  });
  nb::dict fields;
  fields["profile"] = to_str(profile.name);
  fields["sequence"] = to_str(found.sequence.name);
  fields["log_prob"] = found.score.log_prob;
  fields["bits"] = found.score.bits;
  fields["match"] = states_of(std::move(found.posteriors.match));
  fields["insert"] = states_of(std::move(found.posteriors.insert));
  fields["residues"] = residue_table(found);
  fields["nodes"] = node_table(found.counts);
  fields["path"] = path_table(found.path.path);
  return fields;
}

nb::str align(const Profile& profile, const Input& input, const nb::dict& given) {
  Options options(given);
  AlignmentFormat format = AlignmentFormat::stockholm;
  PathChoice choice;
  DecodeJob settings;
  options.choose("format", format, {"stockholm", "a2m", "a3m", "afa", "pfam"});
  options.choose("path", choice.rule, {"accuracy", "viterbi", "sample"});
  options.take("seed", choice.seed);
  const PreparedProfile prepared = take_prepared(profile, options, settings);
  settings.on_impossible = [input](std::string_view name) {
    input.warnings().push_back(
        fmt::format("the profile cannot emit sequence {}, so its row is unaligned", name));
  };
  const Effort effort = input.effort(profile.length());
  settings.threads = effort.threads(settings.threads);
  return to_str(run_task(effort, [=, mask = profile.annotation.mask](Task& task) mutable {
    const Model& model = prepared.model();
    std::string text;
    AlignmentWriter writer(
        format, model.alphabet, model.length(), [&](std::string_view piece) { text += piece; },
        mask);
    SequenceReader reader = input.open(model.alphabet);
    settings.progress = [&] { task.checkpoint(); };
    align_sequences(prepared, reader, writer, choice, settings);
    return text;
  }));
}

}  // namespace

void bind_decode(nb::module_& core) {
  core.def("decode", &decode);
  core.def("align", &align);
}

}  // namespace stripehmm::python
