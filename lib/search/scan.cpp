// Each sequence against a library of profiles.
#include <fmt/core.h>

#include "search/engine.hpp"
#include "search/shortlist.hpp"
#include "stripehmm/profile_reader.hpp"
#include "stripehmm/search.hpp"

namespace stripehmm {
namespace {

using detail::Engine;
using detail::record_of;
using detail::Tile;

// `indices` has the profiles' places in the library, or is empty if they are all of it.
void scan_some(const Engine& engine, std::span<const std::uint64_t> indices,
               const StageCounts& library, detail::BatchSource& queries,
               const SearchOptions& options, const std::function<void(QueryResult&)>& take) {
  std::vector<QueryResult> results;
  engine.compare_all(queries, options, [&](Tile& tile) {
    if (tile.first) results.assign(tile.sequences->size(), {.counts = library});
    for (const Tile::Survivor& pair : tile.survivors) {
      count(results[pair.sequence].counts, pair.passed);
    }
    for (Tile::Found& found : tile.found) {
      if (!is_reported(found.hit, options.thresholds, library.targets)) continue;
      found.hit.target = record_of(engine.profiles()[found.profile]);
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

void scan_all(const Engine& engine, const Database& queries, const SearchOptions& options,
              const std::function<void(QueryResult&)>& take) {
  detail::BatchSource source = engine.open(queries);
  scan_some(engine, {}, engine.totals(), source, options, take);
}

std::vector<Profile> read_library(const Source& text, detail::PressedLibrary& pressed,
                                  std::size_t threads) {
  if (pressed.has_text()) return read_profiles(text, threads);
  try {
    return pressed.profiles();
  } catch (const Error& error) {
    throw Error(fmt::format("{}: there is no such file, and {}", text.name(), error.what()));
  }
}

}  // namespace

void scan(std::span<const Profile> profiles, const Database& queries, const SearchOptions& options,
          const std::function<void(QueryResult&)>& take) {
  scan_all(Engine(profiles, options), queries, options, take);
}

void scan(const PreparedLibrary& library, const Database& queries, const SearchOptions& options,
          const std::function<void(QueryResult&)>& take) {
  library.engine().check(options);
  scan_all(library.engine(), queries, options, take);
}

void scan(const Source& library, const Database& queries, const SearchOptions& options,
          const std::function<void(QueryResult&)>& take) {
  std::optional<detail::PressedLibrary> pressed = detail::PressedLibrary::open(library);
  // The swentry mode needs two lines of the text that are not pressed.
  if (!pressed || (!pressed->has_text() && options.mode.mode == Mode::swentry)) {
    return scan(read_profiles(library, options.threads), queries, options, take);
  }

  detail::BatchSource source =
      detail::open_batches(queries, pressed->alphabet(), pressed->estimated_nodes());
  if (const auto few = source.peek_all(detail::most_shortlist_residues)) {
    if (const auto list = detail::shortlist(*pressed, few->residues, options)) {
      const Engine engine(list->profiles, options, Engine::Use::shortlist);
      return scan_some(engine, list->indices, list->library, source, options, take);
    }
  }
  const std::vector<Profile> profiles = read_library(library, *pressed, options.threads);
  const Engine engine(profiles, options);
  scan_some(engine, {}, engine.totals(), source, options, take);
}

}  // namespace stripehmm
