#include "stripehmm/domains.hpp"

#include <cmath>
#include <optional>

#include "search/null2.hpp"
#include "search/search_mode.hpp"

namespace stripehmm {
namespace {

constexpr std::size_t sampled_paths = 200;

Model with_single_hit(Model model) {
  model.hits = Hits::single;
  return model;
}

// Defines the domains of one target, region by region.
class Definition {
 public:
  Definition(const PreparedProfile& multi_hit, const PreparedProfile& single_hit, Residues target,
             Workspace& workspace, Domains& result)
      : multi_hit_(multi_hit),
        single_hit_(single_hit),
        target_(target),
        workspace_(workspace),
        result_(result) {}

  void add_whole(Interval region) {
    const AccuratePath path = align(region);
    Domain* const domain = add_domain(region, path);
    if (!domain) return;
    std::vector<double> nats = null2_odds(single_hit_.model(), path.match_usage, region.size());
    for (double& odds : nats) odds = std::log(odds);
    for (const Code x : part(region)) domain->null2_nats += nats[x];
    result_.null2_nats += domain->null2_nats;
  }

  void add_split(Interval region, std::uint32_t seed) {
    const std::size_t before = region.first - 1;
    detail::SampledNull2 null2(multi_hit_.model(), part(region));
    std::vector<SampledHit> hits;
    std::size_t paths = 0;
    const auto take = [&](const Path& path) {
      for (const PathHit& hit : path.hits) {
        hits.push_back({.residues = {before + hit.first_residue, before + hit.last_residue},
                        .nodes = {hit.first_node, hit.last_node},
                        .path = paths});
      }
      null2.add(path);
      ++paths;
    };
    Random random(seed);
    sample_paths(multi_hit_, part(region), sampled_paths, random, take, workspace_,
                 {.target_length = target_.size()});

    const std::vector<double> nats = null2.cumulative_nats();
    result_.null2_nats += nats.back();
    ++result_.counts.multi_domain_regions;
    std::size_t last_end = 0;
    for (const Interval envelope : cluster_hits(std::move(hits), sampled_paths)) {
      if (envelope.first <= last_end) ++result_.counts.overlaps;
      if (Domain* const domain = add_domain(envelope, align(envelope))) {
        domain->null2_nats = nats[envelope.last - before] - nats[envelope.first - 1 - before];
        last_end = envelope.last;
      }
    }
  }

 private:
  Residues part(Interval interval) const {
    return target_.subspan(interval.first - 1, interval.size());
  }

  AccuratePath align(Interval envelope) {
    ++result_.counts.envelopes;
    return optimal_accuracy_path(single_hit_, part(envelope), workspace_,
                                 {.target_length = target_.size()});
  }

  // Gives null if the path matches no residue.
  Domain* add_domain(Interval envelope, const AccuratePath& aligned) {
    if (aligned.path.hits.empty() || aligned.path.hits.front().first_residue == 0) return nullptr;
    const PathHit& hit = aligned.path.hits.front();
    const std::size_t before = envelope.first - 1;
    Domain domain{.envelope = envelope,
                  .residues = {before + hit.first_residue, before + hit.last_residue},
                  .nodes = {hit.first_node, hit.last_node},
                  .log_odds = aligned.log_odds,
                  .accuracy = aligned.accuracy / static_cast<double>(envelope.size())};
    for (Step step : aligned.path.steps_of(hit)) {
      if (step.node < hit.first_node || step.node > hit.last_node) continue;
      domain.posteriors.push_back(step.state == State::deletion ? 0
                                                                : aligned.posterior[step.residue]);
      step.residue += static_cast<std::uint32_t>(before);
      domain.steps.push_back(step);
    }
    return &result_.domains.emplace_back(std::move(domain));
  }

  const PreparedProfile &multi_hit_, &single_hit_;
  Residues target_;
  Workspace& workspace_;
  Domains& result_;
};

}  // namespace

DomainFinder::DomainFinder(const Profile& profile, const ModeOptions& mode, Isa isa)
    : multi_hit_(profile, detail::search_mode(mode), isa),
      single_hit_(with_single_hit(multi_hit_.model()), isa) {}

Domains DomainFinder::find(Residues residues, Workspace& workspace, std::uint32_t seed) const {
  return find(residues, hit_posteriors(multi_hit_, residues, workspace), workspace, seed);
}

Domains DomainFinder::find(Residues residues, const HitPosteriors& posteriors, Workspace& workspace,
                           std::uint32_t seed) const {
  if (posteriors.residues.size() != residues.size() + 1) {
    throw Error("the posteriors are of a sequence of another length");
  }
  Domains result{.target_length = residues.size(), .log_odds = posteriors.log_odds};
  for (const ResiduePosterior& p : posteriors.residues) result.counts.expected += p.begin;
  Definition definition(multi_hit_, single_hit_, residues, workspace, result);
  for (const Region& region : find_regions(posteriors)) {
    ++result.counts.regions;
    if (region.multi_domain) {
      definition.add_split(region.residues, seed);
    } else {
      definition.add_whole(region.residues);
    }
  }
  return result;
}

}  // namespace stripehmm
