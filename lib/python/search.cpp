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

SearchOptions search_options(const nb::dict& given) {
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
  return search;
}

// Tables that are ready, and filters, make a cell much cheaper. The other modes may yet have to
// calibrate.
Effort search_effort(const Library& library, const Input& input, const SearchOptions& options) {
  constexpr double prepared_gain = 16;
  const bool local = options.mode.mode == Mode::local || options.mode.mode == Mode::own;
  const bool cheap = library.prepared && local && options.filters.msv <= FilterLimits{}.msv;
  return {input.effort(library.nodes()).cells / (cheap ? prepared_gain : 1)};
}

// Returns `work(options)`, with the threads that the effort is worth, and a way out at Ctrl-C.
auto run_search(Effort effort, SearchOptions options, auto work) {
  options.threads = effort.threads(options.threads);
  return run_task(effort,
                  [options = std::move(options), work = std::move(work)](Task& task) mutable {
                    options.progress = [&](std::uint64_t) { task.checkpoint(); };
                    return work(options);
                  });
}

Library prepare(const Library& library, const nb::dict& given) {
  return run_search({}, search_options(given), [library](const SearchOptions& options) {
    return Library(std::make_shared<const PreparedLibrary>(
        std::vector(library.profiles.begin(), library.profiles.end()), options));
  });
}

Shard search_part(const Library& library, const Input& input, const nb::dict& given) {
  const SearchOptions asked = search_options(given);
  return run_search(search_effort(library, input, asked), asked,
                    [library, input](const SearchOptions& options) {
                      if (library.profiles.empty()) return Shard{.settings = options};
                      const Database part = input.database(library.alphabet());
                      return library.prepared ? search_shard(*library.prepared, part, options)
                                              : search_shard(library.profiles, part, options);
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

std::vector<QueryResult> scan_all(const auto& profiles, const Database& queries,
                                  const SearchOptions& options) {
  std::vector<QueryResult> results;
  scan(profiles, queries, options,
       [&](QueryResult& result) { results.push_back(std::move(result)); });
  return results;
}

nb::dict scan_library(const Library& library, const Input& input, const nb::dict& given) {
  const SearchOptions asked = search_options(given);
  const auto work = [library, input](const SearchOptions& options) {
    const Database queries = input.database(library.alphabet());
    return library.prepared ? scan_all(*library.prepared, queries, options)
                            : scan_all(library.profiles, queries, options);
  };
  return hit_tables(run_search(search_effort(library, input, asked), asked, work), Job::scan,
                    asked.alignments);
}

nb::dict scan_file(const Source& file, std::string_view word, const Input& input,
                   const nb::dict& given) {
  const SearchOptions asked = search_options(given);
  const auto work = [file, alphabet = alphabet_of(word), input](const SearchOptions& options) {
    return scan_all(file, input.database(alphabet), options);
  };
  return hit_tables(run_search({}, asked, work), Job::scan, asked.alignments);
}

}  // namespace

void bind_search(nb::module_& core) {
  nb::class_<Shard>(core, "Shard")
      .def("merge", [](Shard& whole, Shard& part) { merge(whole, std::exchange(part, {})); })
      .def("__getstate__", [](const Shard& shard) { return to_bytes(serialise(shard)); })
      .def("__setstate__", [](Shard& shard, const nb::bytes& state) {
        new (&shard) Shard(read_shard(Source::from_text(std::string(view_of(state)), "a pickle")));
      });
  core.def("prepare", &prepare);
  core.def("search", &search_part);
  core.def("finish", &finish_all);
  core.def("scan", &scan_library);
  core.def("scan_file", &scan_file);
}

}  // namespace stripehmm::python
