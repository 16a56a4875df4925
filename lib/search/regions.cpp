// From posteriors to regions, and from sampled paths to envelopes.
#include <algorithm>
#include <cstdlib>
#include <tuple>

#include "stripehmm/domains.hpp"

namespace stripehmm {
namespace {

constexpr double region_trigger = 0.25;  // The posterior at which a region is real.
constexpr double region_edge = 0.10;     // The posterior below which it starts and ends.
constexpr double second_domain = 0.20;   // The expected hits on each side that split it.

bool has_several_domains(std::span<const ResiduePosterior> region) {
  double ends_so_far = 0, begins_to_come = 0;
  for (const ResiduePosterior& p : region) begins_to_come += p.begin;
  for (const ResiduePosterior& p : region) {
    ends_so_far += p.end;
    if (std::min(ends_so_far, begins_to_come) >= second_domain) return true;
    begins_to_come -= p.begin;
  }
  return false;
}

std::ptrdiff_t difference(std::size_t a, std::size_t b) {
  return static_cast<std::ptrdiff_t>(a - b);
}

// Whether their overlap, less `discount`, is four fifths of the shorter.
bool mostly_overlap(Interval a, Interval b, std::ptrdiff_t discount = 0) {
  const std::ptrdiff_t overlap =
      difference(std::min(a.last, b.last) + 1, std::max(a.first, b.first)) - discount;
  return 5 * overlap >= 4 * static_cast<std::ptrdiff_t>(std::min(a.size(), b.size()));
}

bool linked(const SampledHit& a, const SampledHit& b) {
  const auto near = [&](std::size_t Interval::*end) {
    constexpr std::ptrdiff_t diagonals = 4;
    return std::abs(difference(a.residues.*end, a.nodes.*end) -
                    difference(b.residues.*end, b.nodes.*end)) <= diagonals;
  };
  // HMMER counts the overlap of nodes one short.
  return (near(&Interval::first) || near(&Interval::last)) &&
         mostly_overlap(a.residues, b.residues) && mostly_overlap(a.nodes, b.nodes, 1);
}

// Moves the last of `hits`, and all that links to it, into a cluster. Their starts must be in
// falling order, so that a search can stop at the first hit that starts too late to overlap.
std::vector<SampledHit> take_cluster(std::vector<SampledHit>& hits) {
  std::vector<SampledHit> cluster{hits.back()};
  hits.pop_back();
  for (std::size_t n = 0; n < cluster.size(); ++n) {
    const SampledHit member = cluster[n];
    if (n > 0 && member.residues == cluster[n - 1].residues && member.nodes == cluster[n - 1].nodes)
      continue;
    const auto near = std::ranges::partition_point(
        hits, [&](const SampledHit& hit) { return hit.residues.first > member.residues.last; });
    const auto moves = [&](const SampledHit& hit) {
      if (!linked(member, hit)) return false;
      cluster.push_back(hit);
      return true;
    };
    hits.erase(std::remove_if(near, hits.end(), moves), hits.end());
  }
  return cluster;
}

// The outermost value that `least` of the hits have at one end, or else the commonest.
std::size_t consensus_end(std::span<const SampledHit> cluster, Interval SampledHit::*axis,
                          std::size_t Interval::*end, std::size_t least) {
  std::vector<std::size_t> values;
  for (const SampledHit& hit : cluster) values.push_back(hit.*axis.*end);
  const auto [lowest, highest] = std::ranges::minmax(values);
  std::vector<std::size_t> counts(highest - lowest + 1);
  for (const std::size_t value : values) ++counts[value - lowest];
  for (std::size_t n = 0; n < counts.size(); ++n) {
    const std::size_t offset = end == &Interval::first ? n : counts.size() - 1 - n;
    if (counts[offset] >= least) return lowest + offset;
  }
  return lowest + static_cast<std::size_t>(std::ranges::max_element(counts) - counts.begin());
}

std::size_t count_paths(std::span<const SampledHit> cluster) {
  std::vector<bool> seen(std::ranges::max(cluster, {}, &SampledHit::path).path + 1);
  for (const SampledHit& hit : cluster) seen[hit.path] = true;
  return static_cast<std::size_t>(std::count(seen.begin(), seen.end(), true));
}

struct Envelope {
  Interval residues;
  std::size_t paths = 0;
  bool struck = false;
};

}  // namespace

std::vector<Region> find_regions(const HitPosteriors& posteriors) {
  const std::span<const ResiduePosterior> all = posteriors.residues;
  std::vector<Region> regions;
  std::size_t start = 0;
  bool active = false;
  for (std::size_t i = 1; i < all.size(); ++i) {
    const ResiduePosterior& p = all[i];
    if (!active) {
      if (start == 0 || p.inside() - p.begin < region_edge) start = i;
      active = p.inside() >= region_trigger;
    } else if (p.inside() - p.end < region_edge) {
      regions.push_back({{start, i}, has_several_domains(all.subspan(start, i - start + 1))});
      start = 0;
      active = false;
    }
  }
  return regions;
}

std::vector<Interval> cluster_hits(std::vector<SampledHit> hits, std::size_t path_count) {
  std::ranges::sort(hits, std::greater{}, [](const SampledHit& hit) {
    return std::tuple(hit.residues.first, hit.residues.last, hit.nodes.first, hit.nodes.last);
  });
  std::vector<Envelope> envelopes;
  while (!hits.empty()) {
    const std::vector<SampledHit> cluster = take_cluster(hits);
    if (4 * cluster.size() < path_count) continue;
    const std::size_t paths = count_paths(cluster);
    if (4 * paths < path_count) continue;
    const auto consensus = [&](Interval SampledHit::*axis) -> Interval {
      const std::size_t least = (paths + 49) / 50;
      return {consensus_end(cluster, axis, &Interval::first, least),
              consensus_end(cluster, axis, &Interval::last, least)};
    };
    const Interval residues = consensus(&SampledHit::residues);
    const Interval nodes = consensus(&SampledHit::nodes);
    if (residues.first <= residues.last && nodes.first <= nodes.last) {
      envelopes.push_back({residues, paths});
    }
  }
  std::ranges::stable_sort(envelopes, {}, [](const Envelope& e) { return e.residues.first; });

  std::vector<Interval> result;
  for (auto a = envelopes.begin(); a != envelopes.end(); ++a) {
    for (auto b = a + 1; b != envelopes.end() && b->residues.first <= a->residues.last; ++b) {
      if (mostly_overlap(a->residues, b->residues)) (a->paths > b->paths ? b : a)->struck = true;
    }
    if (!a->struck) result.push_back(a->residues);
  }
  return result;
}

}  // namespace stripehmm
