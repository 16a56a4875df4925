// Each profile against a database of sequences.
#include "stripehmm/search.hpp"

#include <fmt/core.h>
#include <zlib.h>

#include <filesystem>

#include "search/engine.hpp"
#include "search/search_mode.hpp"

namespace stripehmm {
namespace {

using detail::Engine;
using detail::record_of;
using detail::Tile;

// A sum over the sequences, so those of a file's parts add up to the file's.
std::uint64_t digest_of(const SequenceBatch& batch) {
  // Given a null pointer, which an empty text may have, zlib starts again.
  const auto add = [](uLong crc, std::string_view text) {
    return text.empty() ? crc
                        : crc32_z(crc, reinterpret_cast<const Bytef*>(text.data()), text.size());
  };
  std::uint64_t sum = 0;
  for (std::size_t n = 0; n < batch.size(); ++n) {
    const uLong unnamed = crc32_z(0, batch.residues[n].data(), batch.residues[n].size());
    const uLong named = add(add(unnamed, batch.names[n]), batch.descriptions[n]);
    sum += std::uint64_t{named} << 32 | unnamed;
  }
  return sum;
}

// Adds the sequences to `digest`, unless it is null.
Shard find_hits(const Engine& engine, const Database& part, const SearchOptions& options,
                std::uint64_t* digest) {
  detail::BatchSource source = engine.open(part);
  Shard shard{.settings = options};
  shard.settings.mode = detail::search_mode(options.mode);
  for (const Profile& profile : engine.profiles()) {
    shard.results.push_back({.query = record_of(profile)});
  }
  std::uint64_t targets = 0, residues = 0;
  engine.compare_all(source, options, [&](Tile& tile) {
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
    if (digest) *digest += digest_of(*tile.sequences);
    targets += tile.sequences->size();
    for (const Residues sequence : tile.sequences->residues) residues += sequence.size();
  });
  for (QueryResult& result : shard.results) {
    result.counts.targets = targets;
    result.counts.target_length = residues;
  }
  return shard;
}

Shard make_shard(const Engine& engine, const Database& part, const SearchOptions& options,
                 std::uint64_t* digest) {
  Shard shard = find_hits(engine, part, options, digest);
  shard.profile_checksum = engine.checksum();
  return shard;
}

}  // namespace

std::vector<QueryResult> search(std::span<const Profile> profiles, const Database& database,
                                const SearchOptions& options) {
  return finish(find_hits(Engine(profiles, options), database, options, nullptr));
}

std::vector<QueryResult> search(const PreparedLibrary& library, const Database& database,
                                const SearchOptions& options) {
  library.engine().check(options);
  return finish(find_hits(library.engine(), database, options, nullptr));
}

Shard search_shard(std::span<const Profile> profiles, const Database& part,
                   const SearchOptions& options) {
  return make_shard(Engine(profiles, options), part, options, nullptr);
}

Shard search_shard(const PreparedLibrary& library, const Database& part,
                   const SearchOptions& options) {
  library.engine().check(options);
  return make_shard(library.engine(), part, options, nullptr);
}

Shard search_file_part(std::span<const Profile> profiles, SequenceFile file, std::uint64_t index,
                       std::uint64_t count, const SearchOptions& options) {
  if (index < 1 || index > count || count > max_file_parts) {
    throw Error(fmt::format("there is no part {} of {}: a file has from 1 to {} parts", index,
                            count, max_file_parts));
  }
  FilePart part{.count = count, .index = index};
  if (count > 1) {
    if (!can_read_by_range(file.source)) {
      throw Error(file.source.name() +
                  ": only a plain FASTA file that exists can be cut into parts");
    }
    part.file_bytes = std::filesystem::file_size(file.source.path());
    const std::uint64_t step = part.file_bytes / count + 1;
    file.options.range = {(index - 1) * step, index * step};
  }
  Shard shard = make_shard(Engine(profiles, options), file, options, &part.digest);
  shard.parts = {part};
  return shard;
}

}  // namespace stripehmm
