// The unit of a search's work: a group of profiles against a batch of sequences.
#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "search/stages.hpp"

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

/// Consecutive profiles that share an SSV filter. Threads may share it.
class Group {
 public:
  struct Plan {
    std::size_t first = 0;  ///< The first profile's place among all.
    bool keeps_tables = true, uses_ssv = true;
  };

  /// `profiles` must outlive it.
  Group(std::span<const Profile> profiles, Plan plan, const Preparation& preparation)
      : profiles_(profiles), plan_(plan), preparation_(preparation) {}

  /// Calibrates the profiles and builds SSV now, and not in the first `run`.
  void prepare() const { prepared(); }

  /// Adds what it finds among the tile's sequences.
  void run(Tile& tile, const SearchSettings& settings, SearchWorkspace& workspace) const;

 private:
  struct Prepared {
    std::vector<Calibration> calibrations;
    std::optional<SsvFilter> ssv;
    std::deque<StageTables> tables;
  };

  const Prepared& prepared() const;
  std::vector<SsvCandidate> all_pairs(std::span<const Residues> sequences) const;

  std::span<const Profile> profiles_;
  Plan plan_;
  Preparation preparation_;
  Once<std::unique_ptr<const Prepared>> prepared_;
};

}  // namespace stripehmm::detail
