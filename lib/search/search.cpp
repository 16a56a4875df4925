#include "stripehmm/search.hpp"

#include <fmt/core.h>
#include <zlib.h>

#include <algorithm>
#include <map>
#include <tuple>

#include "search/engine.hpp"
#include "search/search_mode.hpp"
#include "search/shortlist.hpp"
#include "stripehmm/profile_reader.hpp"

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

// Of the probabilities, rounded so that machines whose exp differs in the last bit still agree, and
// of the cutoffs.
std::uint32_t checksum(std::span<const Profile> profiles) {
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

// Several files may have one size, so each part of that size must come equally often.
void require_whole_files(std::span<const FilePart> parts) {
  const auto before = [](const FilePart& a, const FilePart& b) {
    return std::tie(a.file_bytes, a.count, a.index) < std::tie(b.file_bytes, b.count, b.index);
  };
  std::map<FilePart, std::size_t, decltype(before)> copies;
  for (const FilePart& part : parts) ++copies[part];
  for (const auto& [part, times] : copies) {
    const FilePart next{part.file_bytes, part.count, part.index < part.count ? part.index + 1 : 1};
    const auto found = copies.find(next);
    if (found == copies.end()) {
      throw Error(fmt::format("no shard has part {}/{} of the file of {} bytes", next.index,
                              next.count, next.file_bytes));
    }
    if (found->second > times) {
      throw Error(fmt::format("the shards repeat part {}/{} of the file of {} bytes", next.index,
                              next.count, next.file_bytes));
    }
  }
}

StageCounts totals(std::span<const Profile> profiles) {
  StageCounts counts{.targets = profiles.size()};
  for (const Profile& profile : profiles) counts.target_length += profile.length();
  return counts;
}

detail::BatchSource checked_batches(std::span<const Profile> profiles, const Database& database,
                                    const SearchOptions& options) {
  detail::check_search(profiles, options);
  return detail::open_batches(database, profiles.front().alphabet, totals(profiles).target_length);
}

// `indices` has the profiles' places in the library, or is empty if they are all of it.
void scan_some(std::span<const Profile> profiles, std::span<const std::uint64_t> indices,
               const StageCounts& library, detail::BatchSource& queries,
               const SearchOptions& options, const std::function<void(QueryResult&)>& take) {
  std::vector<QueryResult> results;
  const auto pairs = indices.empty() ? detail::Pairs::unscreened : detail::Pairs::shortlisted;
  detail::compare_all(profiles, queries, pairs, options, [&](Tile& tile) {
    if (tile.first) results.assign(tile.sequences->size(), {.counts = library});
    for (const Tile::Survivor& pair : tile.survivors) {
      count(results[pair.sequence].counts, pair.passed);
    }
    for (Tile::Found& found : tile.found) {
      if (!is_reported(found.hit, options.thresholds, library.targets)) continue;
      found.hit.target = record_of(profiles[found.profile]);
      found.hit.index = indices.empty() ? found.profile : indices[found.profile];
      results[found.sequence].hits.push_back(std::move(found.hit));
    }
    for (std::size_t n = 0; tile.last && n < results.size(); ++n) {
      results[n].query = record_of(*tile.sequences, n);
      apply_thresholds(results[n], options.thresholds);
      take(results[n]);
    }
  });
}

// The swentry mode needs two lines of the text that are not pressed.
std::vector<Profile> read_library(const Source& text, detail::PressedLibrary& pressed,
                                  const SearchOptions& options) {
  if (pressed.has_text() || options.mode.mode == Mode::swentry) {
    return read_profiles(text, options.threads);
  }
  try {
    return pressed.profiles();
  } catch (const Error& error) {
    throw Error(fmt::format("{}: there is no such file, and {}", text.name(), error.what()));
  }
}

}  // namespace

Shard search_shard(std::span<const Profile> profiles, const Database& part,
                   const SearchOptions& options) {
  detail::BatchSource source = checked_batches(profiles, part, options);
  Shard shard{.settings = options};
  shard.settings.mode = detail::search_mode(options.mode);
  for (const Profile& profile : profiles) shard.results.push_back({.query = record_of(profile)});
  std::uint64_t targets = 0, residues = 0;
  detail::compare_all(profiles, source, detail::Pairs::unscreened, options, [&](Tile& tile) {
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
  whole.parts.insert(whole.parts.end(), part.parts.begin(), part.parts.end());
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
  require_whole_files(whole.parts);
  for (QueryResult& result : whole.results) apply_thresholds(result, whole.settings.thresholds);
  return std::move(whole.results);
}

std::vector<QueryResult> search(std::span<const Profile> profiles, const Database& database,
                                const SearchOptions& options) {
  return finish(search_shard(profiles, database, options));
}

void scan(std::span<const Profile> profiles, const Database& queries, const SearchOptions& options,
          const std::function<void(QueryResult&)>& take) {
  detail::BatchSource source = checked_batches(profiles, queries, options);
  scan_some(profiles, {}, totals(profiles), source, options, take);
}

void scan(const Source& library, const Database& queries, const SearchOptions& options,
          const std::function<void(QueryResult&)>& take) {
  std::optional<detail::PressedLibrary> pressed = detail::PressedLibrary::open(library);
  if (!pressed) return scan(read_profiles(library, options.threads), queries, options, take);

  detail::BatchSource source =
      detail::open_batches(queries, pressed->alphabet(), pressed->estimated_nodes());
  if (const auto few = source.peek_all(detail::most_shortlist_residues)) {
    if (const auto list = detail::shortlist(*pressed, few->residues, options)) {
      detail::check_search(list->profiles, options);
      return scan_some(list->profiles, list->indices, list->library, source, options, take);
    }
  }
  const std::vector<Profile> profiles = read_library(library, *pressed, options);
  detail::check_search(profiles, options);
  if (letter_count(profiles.front().alphabet) != letter_count(pressed->alphabet())) {
    throw Error(library.name() + ": the pressed files beside it are of another library");
  }
  scan_some(profiles, {}, totals(profiles), source, options, take);
}

}  // namespace stripehmm
