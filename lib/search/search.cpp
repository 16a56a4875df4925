#include "stripehmm/search.hpp"

#include <zlib.h>

#include <algorithm>

#include "search/engine.hpp"
#include "search/search_mode.hpp"

namespace stripehmm {
namespace {

using detail::Stage;
using detail::Tile;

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

// Of the emissions, rounded so that machines whose exp differs in the last bit still agree.
std::uint32_t checksum(std::span<const Profile> profiles) {
  uLong sum = 0;
  std::vector<Bytef> rounded;
  for (const Profile& profile : profiles) {
    rounded.clear();
    for (const double p : profile.match.values()) rounded.push_back(static_cast<Bytef>(p * 251.3));
    sum = crc32_z(sum, rounded.data(), rounded.size());
  }
  return static_cast<std::uint32_t>(sum);
}

}  // namespace

Shard search_shard(std::span<const Profile> profiles, const Database& part,
                   const SearchOptions& options) {
  Shard shard{.settings = options};
  shard.settings.mode = detail::search_mode(options.mode);
  for (const Profile& profile : profiles) shard.results.push_back({.query = record_of(profile)});
  std::uint64_t targets = 0, residues = 0;
  detail::compare_all(profiles, part, options, [&](Tile& tile) {
    for (const Tile::Survivor& pair : tile.survivors) {
      count(shard.results[pair.profile].counts, pair.passed);
    }
    for (Tile::Found& found : tile.found) {
      if (!is_reported(found.hit, options.thresholds, targets + tile.sequences->size())) continue;
      found.hit.target = record_of(*tile.sequences, found.sequence);
      found.hit.index = targets + found.sequence;
      shard.results[found.profile].hits.push_back(std::move(found.hit));
    }
    if (!tile.last) return;
    targets += tile.sequences->size();
    for (const Residues sequence : tile.sequences->residues) residues += sequence.size();
  });
  for (QueryResult& result : shard.results) {
    result.counts.targets = targets;
    result.counts.target_length = residues;
  }
  shard.profile_checksum = checksum(profiles);
  return shard;
}

void merge(Shard& whole, Shard part) {
  if (whole.profile_checksum != part.profile_checksum ||
      !std::ranges::equal(whole.results, part.results, {}, &QueryResult::query,
                          &QueryResult::query)) {
    throw Error("the shards were searched with different profiles");
  }
  if (whole.settings != part.settings)
    throw Error("the shards were searched with different options");
  for (std::size_t n = 0; n < whole.results.size(); ++n) {
    QueryResult& result = whole.results[n];
    for (Hit& hit : part.results[n].hits) {
      hit.index += result.counts.targets;
      result.hits.push_back(std::move(hit));
    }
    for (const auto field : {&StageCounts::targets, &StageCounts::target_length, &StageCounts::msv,
                             &StageCounts::bias, &StageCounts::viterbi, &StageCounts::forward}) {
      result.counts.*field += part.results[n].counts.*field;
    }
  }
}

std::vector<QueryResult> finish(Shard whole) {
  for (QueryResult& result : whole.results) apply_thresholds(result, whole.settings.thresholds);
  return std::move(whole.results);
}

std::vector<QueryResult> search(std::span<const Profile> profiles, const Database& database,
                                const SearchOptions& options) {
  return finish(search_shard(profiles, database, options));
}

void scan(std::span<const Profile> profiles, const Database& queries, const SearchOptions& options,
          const std::function<void(QueryResult&)>& take) {
  StageCounts library{.targets = profiles.size()};
  for (const Profile& profile : profiles) library.target_length += profile.length();
  std::vector<QueryResult> results;
  detail::compare_all(profiles, queries, options, [&](Tile& tile) {
    if (tile.first) results.assign(tile.sequences->size(), {.counts = library});
    for (const Tile::Survivor& pair : tile.survivors)
      count(results[pair.sequence].counts, pair.passed);
    for (Tile::Found& found : tile.found) {
      if (!is_reported(found.hit, options.thresholds, library.targets)) continue;
      found.hit.target = record_of(profiles[found.profile]);
      found.hit.index = found.profile;
      results[found.sequence].hits.push_back(std::move(found.hit));
    }
    for (std::size_t n = 0; tile.last && n < results.size(); ++n) {
      results[n].query = record_of(*tile.sequences, n);
      apply_thresholds(results[n], options.thresholds);
      take(results[n]);
    }
  });
}

}  // namespace stripehmm
