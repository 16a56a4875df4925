// What `search` and `scan` share: every profile against every sequence, on several threads.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "search/batches.hpp"
#include "search/stages.hpp"
#include "stripehmm/search.hpp"

namespace stripehmm::detail {

/// What some of the profiles found in one batch of sequences.
struct Tile {
  struct Pair {
    std::uint32_t profile = 0, sequence = 0;  ///< Among all profiles, and in the batch.
  };
  struct Survivor : Pair {
    Stage passed = Stage::none;
  };
  struct Found : Pair {
    Hit hit;
  };

  std::shared_ptr<const SequenceBatch> sequences;
  bool first = false, last = false;  ///< Of the batch's tiles.
  std::vector<Survivor> survivors;   ///< Of the MSV filter at least.
  std::vector<Found> found;
};

Record record_of(const Profile& profile);
Record record_of(const SequenceBatch& batch, std::size_t n);

/// Adds a pair to the count of each filter that it passed.
void count(StageCounts& counts, Stage passed);

/// The number of profiles, and of their nodes.
StageCounts totals(std::span<const Profile> profiles);

/// Throws Error for profiles or options that `search` refuses.
void check_search(std::span<const Profile> profiles, const SearchOptions& options);

/// The batches that suit a library of this many nodes.
BatchSource open_batches(const Database& database, Alphabet alphabet, std::size_t nodes);

/// `check_search`, and then the batches that suit these profiles.
BatchSource checked_batches(std::span<const Profile> profiles, const Database& database,
                            const SearchOptions& options);

/// Whether most pairs will fail the MSV filter. If not, SSV is not worth preparing.
enum class Pairs { unscreened, shortlisted };

/// After `check_search`. Hands `take` each tile on one thread at a time, by batch and then by
/// profile.
void compare_all(std::span<const Profile> profiles, BatchSource& source, Pairs pairs,
                 const SearchOptions& options, const std::function<void(Tile&)>& take);

}  // namespace stripehmm::detail
