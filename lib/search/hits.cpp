#include "stripehmm/hits.hpp"

#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include "stripehmm/error.hpp"
#include "stripehmm/statistics.hpp"

namespace stripehmm {
namespace {

bool passes(const Threshold& threshold, double bits, double evalue) {
  return threshold.bits ? bits >= *threshold.bits : evalue <= threshold.evalue;
}

// Overlapping envelopes can give the same alignment twice. The better copy stays.
void hide_repeated_alignments(std::vector<DomainHit>& domains) {
  std::map<std::pair<std::size_t, std::size_t>, DomainHit*> best;
  for (DomainHit& domain : domains) {
    const auto [place, is_new] =
        best.try_emplace({domain.residues.first, domain.residues.last}, &domain);
    if (is_new) continue;
    DomainHit* const worse =
        domain.bits > place->second->bits ? std::exchange(place->second, &domain) : &domain;
    worse->reported = worse->included = false;
  }
}

void mark(Hit& hit, const Thresholds& thresholds, const QueryResult& result) {
  hit.evalue = e_value(hit.log_p, result.search_space);
  hit.included = hit.cutoff || passes(thresholds.include, hit.bits, hit.evalue);
  for (DomainHit& domain : hit.domains) {
    domain.conditional_evalue = e_value(domain.log_p, result.domain_search_space);
    domain.independent_evalue = e_value(domain.log_p, result.search_space);
    const auto meets = [&](const Threshold& threshold) {
      return hit.cutoff ? domain.bits >= hit.cutoff->domain
                        : passes(threshold, domain.bits, domain.conditional_evalue);
    };
    domain.reported = meets(thresholds.report_domain);
    domain.included = hit.included && meets(thresholds.include_domain);
  }
  if (hit.counts.overlaps > 0) hide_repeated_alignments(hit.domains);
}

}  // namespace

bool is_reported(const Hit& hit, const Thresholds& thresholds, std::uint64_t target_count) {
  if (hit.cutoff) return hit.bits >= hit.cutoff->sequence;
  const double search_space = thresholds.search_space.value_or(static_cast<double>(target_count));
  return passes(thresholds.report, hit.bits, e_value(hit.log_p, search_space));
}

void apply_thresholds(QueryResult& result, const Thresholds& thresholds) {
  const std::uint64_t targets = result.counts.targets;
  std::erase_if(result.hits,
                [&](const Hit& hit) { return !is_reported(hit, thresholds, targets); });
  result.search_space = thresholds.search_space.value_or(static_cast<double>(targets));
  result.domain_search_space =
      thresholds.domain_search_space.value_or(static_cast<double>(result.hits.size()));
  for (Hit& hit : result.hits) mark(hit, thresholds, result);

  const bool by_score = thresholds.cutoff || thresholds.include.bits;
  result.ranked_by_score = by_score;
  std::ranges::sort(result.hits, {}, [by_score](const Hit& hit) {
    return std::tuple(by_score ? -hit.bits : hit.log_p, std::string_view(hit.target.name),
                      hit.index);
  });
}

const DomainHit& best_domain(const Hit& hit) {
  if (hit.domains.empty()) throw Error("the hit " + hit.target.name + " has no domain");
  return *std::ranges::max_element(hit.domains, {}, &DomainHit::bits);
}

}  // namespace stripehmm
