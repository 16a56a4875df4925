// From the shards of a database to the results of one whole search.
#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "stripehmm/error.hpp"
#include "stripehmm/search.hpp"

namespace stripehmm {
namespace {

std::string describe(const FilePart& part) {
  if (part.count == 1) return "the sequences of a whole file";
  return fmt::format("part {}/{} of the file of {} bytes", part.index, part.count, part.file_bytes);
}

[[noreturn]] void refuse_repeated(const FilePart& part) {
  throw Error("the shards repeat " + describe(part));
}

// Several files may have one size, so each part of that size must come equally often.
void require_every_part(std::span<const FilePart> parts) {
  const auto before = [](const FilePart& a, const FilePart& b) {
    return std::tie(a.file_bytes, a.count, a.index) < std::tie(b.file_bytes, b.count, b.index);
  };
  std::map<FilePart, std::size_t, decltype(before)> copies;
  for (const FilePart& part : parts) ++copies[part];
  for (const auto& [part, times] : copies) {
    const FilePart next{part.file_bytes, part.count, part.index < part.count ? part.index + 1 : 1};
    const auto found = copies.find(next);
    if (found == copies.end()) throw Error("no shard has " + describe(next));
    if (found->second > times) refuse_repeated(next);
  }
}

// Finds a file that was cut in two ways, or that is there both cut and whole.
void require_distinct_files(std::span<const FilePart> parts) {
  std::map<std::pair<std::uint64_t, std::uint64_t>, std::uint64_t> sums;
  std::set<std::uint64_t> files;
  for (const FilePart& part : parts) {
    if (part.count == 1) {
      files.insert(part.digest);
    } else {
      sums[{part.file_bytes, part.count}] += part.digest;
    }
  }
  for (const auto& [cut, digest] : sums) {
    if (digest == 0 || files.insert(digest).second) continue;
    throw Error(
        fmt::format("the shards repeat the file of {} bytes: its {} parts are also in others",
                    cut.first, cut.second));
  }
}

}  // namespace

void merge(Shard& whole, Shard part) {
  if (whole.profile_checksum != part.profile_checksum ||
      !std::ranges::equal(whole.results, part.results, {}, &QueryResult::query,
                          &QueryResult::query)) {
    throw Error("the shards were searched with different profiles");
  }
  if (whole.settings != part.settings) {
    throw Error("the shards were searched with different options");
  }
  for (const FilePart& each : part.parts) {
    if (each.digest != 0 && std::ranges::find(whole.parts, each) != whole.parts.end()) {
      refuse_repeated(each);
    }
  }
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
  require_every_part(whole.parts);
  require_distinct_files(whole.parts);
  for (QueryResult& result : whole.results) apply_thresholds(result, whole.settings.thresholds);
  return std::move(whole.results);
}

}  // namespace stripehmm
