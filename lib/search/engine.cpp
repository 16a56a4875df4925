// A job is a group of profiles against a batch of sequences. The first job that needs a batch
// parses it, and the first that needs a group prepares it, so only cutting the text is serial.
#include "search/engine.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <deque>
#include <memory>

#include "search/search_mode.hpp"
#include "stripehmm/statistics.hpp"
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
  search_mode(options.mode);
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

// Consecutive profiles that share an SSV filter.
class Group {
 public:
  struct Plan {
    std::size_t first = 0;  // The first profile's place among all.
    bool keeps_tables = true, uses_ssv = true;
  };

  Group(std::span<const Profile> profiles, Plan plan, const SearchOptions& options)
      : profiles_(profiles), plan_(plan), options_(options) {}

  void run(Tile& tile, SearchWorkspace& workspace) const {
    const Prepared& prepared = prepared_.get([this] { return prepare(); });
    const std::span<const Residues> sequences = tile.sequences->residues;
    const std::vector<SsvCandidate> candidates =
        prepared.ssv ? prepared.ssv->run(sequences, workspace.filters) : all_pairs(sequences);
    for (auto next = candidates.begin(); next != candidates.end();) {
      const std::size_t n = next->profile;
      std::optional<Stages> own;
      const Stages& stages = plan_.keeps_tables
                                 ? prepared.stages[n]
                                 : own.emplace(profiles_[n], prepared.calibrations[n], options_);
      const auto end =
          std::ranges::upper_bound(next, candidates.end(), n, {}, &SsvCandidate::profile);
      for (Stages::Outcome& outcome : stages.run({next, end}, sequences, workspace)) {
        const Tile::Pair pair{static_cast<std::uint32_t>(plan_.first + n),
                              static_cast<std::uint32_t>(next->sequence)};
        ++next;
        if (outcome.passed != Stage::none) tile.survivors.push_back({pair, outcome.passed});
        if (outcome.hit) tile.found.push_back({pair, std::move(*outcome.hit)});
      }
    }
  }

 private:
  struct Prepared {
    std::vector<Calibration> calibrations;
    std::optional<SsvFilter> ssv;
    std::deque<Stages> stages;
  };

  Prepared prepare() const {
    Prepared prepared;
    std::vector<double> min_bits;
    for (const Profile& profile : profiles_) {
      const Calibration& calibration = prepared.calibrations.emplace_back(
          profile.calibration ? *profile.calibration : calibrate(profile));
      min_bits.push_back(gumbel_bits(options_.filters.msv, calibration.msv));
      if (plan_.keeps_tables) prepared.stages.emplace_back(profile, calibration, options_);
    }
    if (plan_.uses_ssv) prepared.ssv.emplace(profiles_, min_bits, options_.isa);
    return prepared;
  }

  std::vector<SsvCandidate> all_pairs(std::span<const Residues> sequences) const {
    std::vector<SsvCandidate> pairs;
    for (std::size_t profile = 0; profile < profiles_.size(); ++profile) {
      for (std::size_t sequence = 0; sequence < sequences.size(); ++sequence) {
        if (!sequences[sequence].empty()) pairs.push_back({profile, sequence});
      }
    }
    return pairs;
  }

  std::span<const Profile> profiles_;
  Plan plan_;
  const SearchOptions& options_;
  Once<Prepared> prepared_;
};

std::deque<Group> make_groups(std::span<const Profile> profiles, Pairs pairs,
                              const SearchOptions& options) {
  const bool many = pairs == Pairs::unscreened;
  std::deque<Group> groups;
  std::size_t total_nodes = 0;
  for (std::size_t first = 0, end = 0; first < profiles.size(); first = end) {
    std::size_t nodes = 0;
    while (end < profiles.size() && nodes < group_nodes) nodes += profiles[end++].length();
    groups.emplace_back(profiles.subspan(first, end - first),
                        Group::Plan{first, many && total_nodes < kept_nodes, many}, options);
    total_nodes += nodes;
  }
  return groups;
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

StageCounts totals(std::span<const Profile> profiles) {
  StageCounts counts{.targets = profiles.size()};
  for (const Profile& profile : profiles) counts.target_length += profile.length();
  return counts;
}

void check_search(std::span<const Profile> profiles, const SearchOptions& options) {
  check_options(options);
  check_profiles(profiles, options.thresholds);
}

BatchSource open_batches(const Database& database, Alphabet alphabet, std::size_t nodes) {
  if (nodes < group_nodes) return {database, alphabet, least_batch_bytes};
  return {database, alphabet, nodes > kept_nodes ? large_batch_bytes : small_batch_bytes};
}

BatchSource checked_batches(std::span<const Profile> profiles, const Database& database,
                            const SearchOptions& options) {
  check_search(profiles, options);
  return open_batches(database, profiles.front().alphabet, totals(profiles).target_length);
}

void compare_all(std::span<const Profile> profiles, BatchSource& source, Pairs pairs,
                 const SearchOptions& options, const std::function<void(Tile&)>& take) {
  const std::deque<Group> groups = make_groups(profiles, pairs, options);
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
    next.group = (next.group + 1) % groups.size();
    return job;
  };
  const auto work = [&](const Job& job, std::size_t worker) {
    Tile tile{.sequences = job.batch->get(),
              .first = job.group == 0,
              .last = job.group + 1 == groups.size()};
    groups[job.group].run(tile, workspaces[worker]);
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
