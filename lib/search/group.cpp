#include "search/group.hpp"

#include <algorithm>

#include "stripehmm/statistics.hpp"

namespace stripehmm::detail {

void Group::run(Tile& tile, const SearchSettings& settings, SearchWorkspace& workspace) const {
  const Prepared& group = prepared();
  const std::span<const Residues> sequences = tile.sequences->residues;
  const std::vector<SsvCandidate> candidates =
      group.ssv ? group.ssv->run(sequences, workspace.filters) : all_pairs(sequences);
  for (auto next = candidates.begin(); next != candidates.end();) {
    const std::size_t n = next->profile;
    const StageTables own(profiles_[n], group.calibrations[n], preparation_);
    const Stages stages(plan_.keeps_tables ? group.tables[n] : own, settings);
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

const Group::Prepared& Group::prepared() const {
  return *prepared_.get([this] {
    auto group = std::make_unique<Prepared>();
    std::vector<double> min_bits;
    for (const Profile& profile : profiles_) {
      group->calibrations.push_back(profile.calibration ? *profile.calibration
                                                        : calibrate(profile));
      min_bits.push_back(gumbel_bits(preparation_.msv_limit, group->calibrations.back().msv));
    }
    for (std::size_t n = 0; plan_.keeps_tables && n < profiles_.size(); ++n) {
      group->tables.emplace_back(profiles_[n], group->calibrations[n], preparation_);
    }
    if (plan_.uses_ssv) group->ssv.emplace(profiles_, min_bits, preparation_.isa);
    return group;
  });
}

std::vector<SsvCandidate> Group::all_pairs(std::span<const Residues> sequences) const {
  std::vector<SsvCandidate> pairs;
  for (std::size_t profile = 0; profile < profiles_.size(); ++profile) {
    for (std::size_t sequence = 0; sequence < sequences.size(); ++sequence) {
      if (!sequences[sequence].empty()) pairs.push_back({profile, sequence});
    }
  }
  return pairs;
}

}  // namespace stripehmm::detail
