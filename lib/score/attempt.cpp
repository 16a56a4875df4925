#include "score/attempt.hpp"

#include <algorithm>
#include <array>

#include "score/float_mode.hpp"

namespace stripehmm::detail {

std::string kernel_name(simd::Arithmetic arithmetic, Layout layout) {
  constexpr std::array names = {"float", "double", "extended", "extended-double",
                                "log",   "log",    "split-log"};
  return names.at(static_cast<std::size_t>(arithmetic)) +
         std::string(layout == Layout::striped ? "-striped" : "-lanes");
}

void sort_by_length(std::span<Pending> sequences) {
  std::sort(sequences.begin(), sequences.end(),
            [](const Pending& a, const Pending& b) { return a.scored.size() < b.scored.size(); });
}

std::optional<Score> Attempt::striped(Residues scored) {
  const simd::Tables& tables = *direction_.tables(arithmetic_, Layout::striped);
  void* memory =
      scratch_.row.reserve(simd::bytes_per_place * direction_.kernels.lanes * tables.steps);
  const simd::Target target = direction_.chain.target(scored, scored.size());
  double log2_odds = 0;
  {
    const KernelFloatMode mode;
    log2_odds = direction_.kernels_of(arithmetic_).striped(tables, target, memory);
  }
  return judge(log2_odds, scored);
}

void Attempt::lanes(std::span<const Pending> group, std::span<std::optional<Score>> scores) {
  const simd::Tables& tables = *direction_.tables(arithmetic_, Layout::lanes);
  void* memory = scratch_.row.reserve(simd::bytes_per_lane * width() * tables.steps);
  std::array<simd::Target, simd::max_width> targets;
  std::array<double, simd::max_width> log2_odds;
  for (std::size_t n = 0; n < group.size(); ++n) {
    targets[n] = direction_.chain.target(group[n].scored, group[n].scored.size());
  }
  {
    const KernelFloatMode mode;
    direction_.kernels_of(arithmetic_)
        .lanes(tables, targets.data(), group.size(), memory, log2_odds.data());
  }
  for (std::size_t n = 0; n < group.size(); ++n) scores[n] = judge(log2_odds[n], group[n].scored);
}

std::optional<Score> Attempt::judge(double log2_odds, Residues scored) {
  if (!direction_.ladder.accepts(arithmetic_, log2_odds, scored.size())) {
    ++scratch_.counts.fallbacks;
    return std::nullopt;
  }
  ++scratch_.count_of(arithmetic_);
  const Chain& chain = direction_.chain;
  return chain.model->to_score(chain.log_odds(log2_odds, scored, scored.size()), scored);
}

}  // namespace stripehmm::detail
