// Domain definition: where a target's hits lie, how each aligns, and what they score once biased
// composition is allowed for. The rules and the random numbers are HMMER's. Threads may share
// everything but the workspace.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "stripehmm/decode.hpp"
#include "stripehmm/export.hpp"
#include "stripehmm/path.hpp"
#include "stripehmm/score.hpp"

namespace stripehmm {

/// Residues or nodes, counted from 1, with both ends included.
struct Interval {
  std::size_t first = 0, last = 0;

  std::size_t size() const { return last - first + 1; }
  bool operator==(const Interval&) const = default;
};

/// A stretch of the target that probably lies in hits.
struct Region {
  Interval residues;
  bool multi_domain = false;  ///< Some point in it has hits on both sides.
};

/// In O(L) time.
STRIPEHMM_API std::vector<Region> find_regions(const HitPosteriors& posteriors);

/// One hit of one sampled path, from its first match state to its last.
struct SampledHit {
  Interval residues, nodes;
  std::size_t path = 0;
};

/// The envelopes that at least a quarter of `path_count` paths agree on, in order of their starts.
STRIPEHMM_API std::vector<Interval> cluster_hits(std::vector<SampledHit> hits,
                                                 std::size_t path_count);

/// Null2, the model that a domain is merely of its own composition: each code's odds against the
/// background. `match_usage[k]` is how many of the domain's `residue_count` residues M_k emits.
/// Throws Error unless there is one for each of nodes 0 to M, and a residue.
STRIPEHMM_API std::vector<double> null2_odds(const Model& model, std::span<const float> match_usage,
                                             std::size_t residue_count);

struct Domain {
  Interval envelope;
  Interval residues, nodes;  ///< Of the alignment.
  double log_odds = 0;       ///< Single-hit Forward on the envelope, in nats.
  double null2_nats = 0;     ///< Null2's log odds over the envelope.
  double accuracy = 0;       ///< The mean posterior of the envelope's residues in this alignment.
  /// The optimal-accuracy alignment, from its first match to its last.
  std::vector<Step> steps;
  std::vector<float> posteriors;  ///< Of each step; 0 for a deletion.
};

/// How a target's domains were found.
struct DomainCounts {
  double expected = 0;  ///< The posterior mean of the number of hits.
  std::size_t regions = 0, multi_domain_regions = 0, envelopes = 0;
  std::size_t overlaps = 0;  ///< Envelopes that start within the one before.

  bool operator==(const DomainCounts&) const = default;
};

struct Domains {
  std::size_t target_length = 0;
  double log_odds = 0;    ///< Multi-hit Forward on the whole target, in nats.
  double null2_nats = 0;  ///< Null2's log odds over all regions.
  DomainCounts counts;
  std::vector<Domain> domains;  ///< In order of their envelopes' starts.
};

/// A profile prepared for domain definition.
class STRIPEHMM_API DomainFinder {
 public:
  /// Throws Error as PreparedProfile does, and unless the mode is local, glocal or swentry and
  /// allows several hits. Mode::own means local.
  explicit DomainFinder(const Profile& profile, const ModeOptions& mode = {},
                        Isa isa = widest_isa());

  /// For Forward and `hit_posteriors` on whole targets.
  const PreparedProfile& multi_hit() const { return multi_hit_; }

  /// Takes O(M L) time, and memory as `hit_posteriors` does. The generator starts from `seed` in
  /// each multi-domain region. Throws Error at a code outside the alphabet.
  Domains find(Residues residues, Workspace& workspace, std::uint32_t seed = 42) const;

  /// The same, given `hit_posteriors(multi_hit(), residues, workspace)`. Throws Error if they
  /// are of another length.
  Domains find(Residues residues, const HitPosteriors& posteriors, Workspace& workspace,
               std::uint32_t seed = 42) const;

 private:
  PreparedProfile multi_hit_, single_hit_;
};

struct CorrectedScore {
  double bits = 0;
  double bias_bits = 0;  ///< What null2 took away.
};

/// The score that a target would have if this were its only domain.
STRIPEHMM_API CorrectedScore domain_score(const Domain& domain, std::size_t target_length,
                                          bool null2 = true);

/// The whole target's score, or the sum of its domains' if that is higher.
STRIPEHMM_API CorrectedScore target_score(const Domains& domains, bool null2 = true);

}  // namespace stripehmm
