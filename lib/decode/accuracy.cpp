#include "decode/accuracy.hpp"

#include <numeric>

namespace stripehmm::decode {

void finish_accurate_path(const Target& target, std::span<const ResiduePosterior> residues,
                          AccuratePath& result) {
  if (!result.path.hits.empty()) {
    std::size_t i = 1;
    auto flank = &ResiduePosterior::n;
    for (const PathHit& hit : result.path.hits) {
      for (; i < hit.first_residue; ++i) result.posterior[i] = residues[i].*flank;
      i = hit.last_residue + 1;
      flank = &ResiduePosterior::j;
    }
    for (; i <= target.length(); ++i) result.posterior[i] = residues[i].c;
    result.accuracy = std::reduce(result.posterior.begin(), result.posterior.end(), 0.0);
  }
  SilentPaths(target).improve(residues, result);
}

}  // namespace stripehmm::decode
