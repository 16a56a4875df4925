// What `search` and `scan` share: every profile against every sequence, on several threads.
#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <span>

#include "search/batches.hpp"
#include "search/group.hpp"
#include "stripehmm/search.hpp"

namespace stripehmm::detail {

Record record_of(const Profile& profile);
Record record_of(const SequenceBatch& batch, std::size_t n);

/// Adds a pair to the count of each filter that it passed.
void count(StageCounts& counts, Stage passed);

/// The batches that suit a library of this many nodes.
BatchSource open_batches(const Database& database, Alphabet alphabet, std::size_t nodes);

/// Profiles in groups, with the tables that searches have built so far. Threads may share it.
class Engine {
 public:
  /// It decides which tables are worth building and keeping.
  enum class Use {
    shortlist,   ///< One search, in which most profiles pass the MSV filter: no SSV, and none kept.
    one_search,  ///< Those of the first groups are kept.
    many_searches
  };

  /// `profiles` must outlive it. Throws Error for profiles or options that `search` refuses.
  Engine(std::span<const Profile> profiles, const SearchOptions& options,
         Use use = Use::one_search);

  std::span<const Profile> profiles() const { return profiles_; }

  /// The number of profiles, and of their nodes.
  const StageCounts& totals() const { return totals_; }

  /// For a Shard.
  std::uint32_t checksum() const;

  /// Throws Error unless it can search with these options, which need not be those it was made
  /// with.
  void check(const SearchOptions& options) const;

  BatchSource open(const Database& database) const {
    return open_batches(database, profiles_.front().alphabet, totals_.target_length);
  }

  /// Builds now what every search needs.
  void prepare(const SearchOptions& options) const;

  /// Hands `take` each tile on one thread at a time, by batch and then by profile.
  void compare_all(BatchSource& source, const SearchOptions& options,
                   const std::function<void(Tile&)>& take) const;

 private:
  std::span<const Profile> profiles_;
  Preparation preparation_;
  StageCounts totals_;
  std::deque<Group> groups_;
  Once<std::uint32_t> checksum_;
};

}  // namespace stripehmm::detail
