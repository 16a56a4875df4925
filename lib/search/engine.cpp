// A job is a group of profiles against a batch of sequences. The first job that needs a batch
// parses it, and the first that needs a group prepares it, so only cutting the text is serial.
#include "search/engine.hpp"

#include <fmt/core.h>
#include <zlib.h>

#include <algorithm>
#include <array>
#include <memory>

#include "support/pipeline.hpp"

namespace stripehmm::detail {
namespace {

// Enough to fill a few of SSV's strips, and few enough to share out among threads.
constexpr std::size_t group_nodes = 5'000;
// Tables take about 2 kB a node. Past this many nodes, each job builds its own and frees them.
constexpr std::size_t kept_nodes = 100'000;
// A batch is large enough to pay for that, or else small enough to stay in the cache. With one
// group it is a whole job, and smaller still, so that the threads end together.
constexpr std::size_t least_batch_bytes = std::size_t{128} << 10;
constexpr std::size_t small_batch_bytes = std::size_t{512} << 10;
constexpr std::size_t large_batch_bytes = std::size_t{8} << 20;

void check_options(const SearchOptions& options) {
  require_supported(options.isa);
  const auto require = [](bool holds, std::string_view rule) {
    if (!holds) throw Error(std::string(rule));
  };
  require_threads(options.threads);
  for (const double p : {options.filters.msv, options.filters.viterbi, options.filters.forward}) {
    require(p >= 0, "a filter's P-value must not be negative");
  }
  const Thresholds& t = options.thresholds;
  for (const Threshold& each : {t.report, t.report_domain, t.include, t.include_domain}) {
    require(each.evalue > 0, "an E-value threshold must be above 0");
  }
  require(t.search_space.value_or(1) > 0 && t.domain_search_space.value_or(1) > 0,
          "the size of a search space must be above 0");
}

void check_profiles(std::span<const Profile> profiles, const Thresholds& thresholds) {
  constexpr std::size_t most_names = 20;
  if (profiles.empty()) throw Error("a search needs at least one profile");
  const Profile& first = profiles.front();
  std::string names;
  std::size_t lacking = 0;
  for (const Profile& profile : profiles) {
    if (letter_count(profile.alphabet) != letter_count(first.alphabet)) {
      throw Error(fmt::format("profile {} is {}, but profile {} is {}: search with them apart",
                              first.name, name(first.alphabet), profile.name,
                              name(profile.alphabet)));
    }
    if (thresholds.cutoff && !cutoff_of(profile, *thresholds.cutoff) && ++lacking <= most_names) {
      names += fmt::format("{}{}", names.empty() ? "" : ", ", profile.name);
    }
  }
  if (!thresholds.cutoff || lacking == 0) return;
  constexpr std::array tags{"GA", "TC", "NC"};
  throw Error(
      fmt::format("no {} cutoff in profile{} {}{}",
                  tags[static_cast<std::size_t>(*thresholds.cutoff)], lacking > 1 ? "s" : "", names,
                  lacking > most_names ? fmt::format(" and {} more", lacking - most_names) : ""));
}

// Of the probabilities, rounded so that machines whose exp differs in the last bit still agree, and
// of the cutoffs.
std::uint32_t checksum_of(std::span<const Profile> profiles) {
  uLong sum = 0;
  std::vector<Bytef> rounded;
  for (const Profile& profile : profiles) {
    rounded.clear();
    const auto add = [&](double p) { rounded.push_back(static_cast<Bytef>(p * 251.3)); };
    std::ranges::for_each(profile.match.values(), add);
    for (const Transitions& t : ordinary_transitions(profile)) {
      for (const double p : {t.mm, t.mi, t.md, t.im, t.ii, t.dm, t.dd}) add(p);
    }
    const Annotation& notes = profile.annotation;
    for (const std::optional<Cutoff>& cutoff : {notes.gathering, notes.trusted, notes.noise}) {
      if (cutoff) sum = crc32_z(sum, reinterpret_cast<const Bytef*>(&*cutoff), sizeof *cutoff);
    }
    sum = crc32_z(sum, rounded.data(), rounded.size());
  }
  return static_cast<std::uint32_t>(sum);
}

}  // namespace

Record record_of(const Profile& profile) {
  return {profile.name, profile.annotation.accession, profile.annotation.description,
          profile.length()};
}

Record record_of(const SequenceBatch& batch, std::size_t n) {
  return {.name = std::string(batch.names[n]),
          .description = std::string(batch.descriptions[n]),
          .length = batch.residues[n].size()};
}

void count(StageCounts& counts, Stage passed) {
  counts.msv += passed >= Stage::msv;
  counts.bias += passed >= Stage::bias;
  counts.viterbi += passed >= Stage::viterbi;
  counts.forward += passed >= Stage::forward;
}

BatchSource open_batches(const Database& database, Alphabet alphabet, std::size_t nodes) {
  if (nodes < group_nodes) return {database, alphabet, least_batch_bytes};
  return {database, alphabet, nodes > kept_nodes ? large_batch_bytes : small_batch_bytes};
}

Engine::Engine(std::span<const Profile> profiles, const SearchOptions& options, Use use)
    : profiles_(profiles), preparation_(options), totals_{.targets = profiles.size()} {
  check(options);
  for (std::size_t first = 0, end = 0; first < profiles.size(); first = end) {
    std::size_t nodes = 0;
    while (end < profiles.size() && nodes < group_nodes) nodes += profiles[end++].length();
    const bool keeps =
        use == Use::many_searches || (use == Use::one_search && totals_.target_length < kept_nodes);
    groups_.emplace_back(
        profiles.subspan(first, end - first),
        Group::Plan{.first = first, .keeps_tables = keeps, .uses_ssv = use != Use::shortlist},
        preparation_);
    totals_.target_length += nodes;
  }
}

std::uint32_t Engine::checksum() const {
  return checksum_.get([this] { return checksum_of(profiles_); });
}

void Engine::check(const SearchOptions& options) const {
  check_options(options);
  check_profiles(profiles_, options.thresholds);
  const auto require_same = [](bool same, std::string_view what) {
    if (same) return;
    throw Error(fmt::format(
        "the library was prepared with another {}: give the same, or prepare it again", what));
  };
  const Preparation asked(options);
  require_same(asked.mode == preparation_.mode, "mode");
  require_same(asked.msv_limit == preparation_.msv_limit, "P-value for the MSV filter (F1)");
  require_same(asked.isa == preparation_.isa, "instruction set");
}

void Engine::prepare(const SearchOptions& options) const {
  auto next = groups_.begin();
  run_in_order(
      options.threads,
      [&] { return next == groups_.end() ? std::nullopt : std::optional(&*next++); },
      [](const Group* group, std::size_t /*worker*/) {
        group->prepare();
        return group;
      },
      [&](const Group* /*done*/) {
        if (options.progress) options.progress(0);
      });
}

void Engine::compare_all(BatchSource& source, const SearchOptions& options,
                         const std::function<void(Tile&)>& take) const {
  std::vector<SearchWorkspace> workspaces(options.threads);

  struct Job {
    std::shared_ptr<const PendingBatch> batch;
    std::size_t group = 0;
  };
  Job next;
  const auto produce = [&]() -> std::optional<Job> {
    if (next.group == 0) next.batch = source.next();
    if (!next.batch) return std::nullopt;
    Job job = next;
    next.group = (next.group + 1) % groups_.size();
    return job;
  };
  const auto work = [&](const Job& job, std::size_t worker) {
    Tile tile{.sequences = job.batch->get(),
              .first = job.group == 0,
              .last = job.group + 1 == groups_.size()};
    groups_[job.group].run(tile, options, workspaces[worker]);
    return tile;
  };
  std::uint64_t done = 0;
  const auto consume = [&](Tile& tile) {
    if (tile.first) source.tell_skipped(*tile.sequences);
    take(tile);
    if (tile.last) done += tile.sequences->size();
    if (options.progress) options.progress(done);
  };
  run_in_order(options.threads, produce, work, consume,
               [](const Job& job) { return job.batch->bytes() < 2 * small_batch_bytes; });
}

}  // namespace stripehmm::detail
