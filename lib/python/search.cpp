#include <fmt/core.h>

#include "arrays.hpp"
#include "bindings.hpp"
#include "hit_tables.hpp"
#include "inputs.hpp"
#include "options.hpp"
#include "stripehmm/error.hpp"

namespace stripehmm::python {
namespace {

void take_thresholds(Options& options, Thresholds& thresholds) {
  const bool cutoffs =
      options.choose("bit_cutoffs", thresholds.cutoff, {"gathering", "trusted", "noise"});
  const auto take = [&](const char* evalue, const char* bits, Threshold& threshold) {
    const bool by_evalue = options.take(evalue, threshold.evalue);
    const bool by_bits = options.take(bits, threshold.bits);
    if (by_evalue + by_bits + cutoffs > 1) {
      throw Error(fmt::format("give only one of {}, {} and bit_cutoffs", evalue, bits));
    }
  };
  take("E", "T", thresholds.report);
  take("domE", "domT", thresholds.report_domain);
  take("incE", "incT", thresholds.include);
  take("incdomE", "incdomT", thresholds.include_domain);
  options.take("Z", thresholds.search_space);
  options.take("domZ", thresholds.domain_search_space);
}

SearchOptions search_options(const nb::dict& given, Effort effort) {
  Options options(given);
  SearchOptions search;
  options.take_mode(search.mode);
  options.take_isa(search.isa);
  options.take_threads(search.threads);
  take_thresholds(options, search.thresholds);
  bool filters = true;
  options.take("filters", filters);
  if (!filters) search.filters = no_filters;
  options.take("F1", search.filters.msv);
  options.take("F2", search.filters.viterbi);
  options.take("F3", search.filters.forward);
  options.take("bias_filter", search.filters.bias);
  options.take("null2", search.null2);
  options.take("alignments", search.alignments);
  options.take("seed", search.seed);
  options.finish();
  search.threads = effort.threads(search.threads);
  return search;
}

Shard search_part(const Library& library, const Input& input, const nb::dict& given) {
  const Effort effort = input.effort(library.nodes());
  return run_task(
      effort, [library, input, options = search_options(given, effort)](Task& task) mutable {
        options.progress = [&](std::uint64_t) { task.checkpoint(); };
        if (library.profiles.empty()) return Shard{.settings = options};
        return search_shard(library.profiles, input.database(library.alphabet()), options);
      });
}

// Each shard has the next few profiles against the whole database. They are left empty.
nb::dict finish_all(const nb::list& shards) {
  std::vector<QueryResult> results;
  bool alignments = false;
  for (const nb::handle each : shards) {
    Shard shard = std::exchange(nb::cast<Shard&>(each), {});
    alignments = shard.settings.alignments;
    std::ranges::move(finish(std::move(shard)), std::back_inserter(results));
  }
  return hit_tables(results, Job::search, alignments);
}

std::span<const Profile> profiles_of(const Library& library) { return library.profiles; }
const Source& profiles_of(const Source& file) { return file; }

nb::dict scan_with(const auto& library, Alphabet alphabet, const Input& input,
                   const nb::dict& given, Effort effort) {
  SearchOptions options = search_options(given, effort);
  const auto work = [library, alphabet, input, options](Task& task) mutable {
    options.progress = [&](std::uint64_t) { task.checkpoint(); };
    std::vector<QueryResult> results;
    scan(profiles_of(library), input.database(alphabet), options,
         [&](QueryResult& result) { results.push_back(std::move(result)); });
    return results;
  };
  return hit_tables(run_task(effort, work), Job::scan, options.alignments);
}

nb::dict scan_library(const Library& library, const Input& input, const nb::dict& given) {
  return scan_with(library, library.alphabet(), input, given, input.effort(library.nodes()));
}

nb::dict scan_file(const Source& file, std::string_view word, const Input& input,
                   const nb::dict& given) {
  return scan_with(file, alphabet_of(word), input, given, {});
}

}  // namespace

void bind_search(nb::module_& core) {
  nb::class_<Shard>(core, "Shard")
      .def("merge", [](Shard& whole, Shard& part) { merge(whole, std::exchange(part, {})); })
      .def("__getstate__", [](const Shard& shard) { return to_bytes(serialise(shard)); })
      .def("__setstate__", [](Shard& shard, const nb::bytes& state) {
        new (&shard) Shard(read_shard(Source::from_text(std::string(view_of(state)), "a pickle")));
      });
  core.def("search", &search_part);
  core.def("finish", &finish_all);
  core.def("scan", &scan_library);
  core.def("scan_file", &scan_file);
}

}  // namespace stripehmm::python
