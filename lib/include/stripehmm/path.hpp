// State paths: the most probable, the most accurate, and random ones. See decode.hpp for what these
// calls have in common.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "stripehmm/decode.hpp"
#include "stripehmm/export.hpp"

namespace stripehmm {

enum class State : std::uint8_t { match, insert, deletion };

/// One visit to a core state.
struct Step {
  State state = State::match;
  std::uint32_t node = 0;
  /// The residue that it emits; for a deletion, the last one emitted before it, or 0.
  std::uint32_t residue = 0;

  bool operator==(const Step&) const = default;
};

/// One pass from B to E.
struct PathHit {
  std::size_t first_step = 0, step_count = 0;  ///< In `Path::steps`.
  /// Of its first and last match states, counted from 1. All are 0 for the silent path.
  std::uint32_t first_residue = 0, last_residue = 0, first_node = 0, last_node = 0;
  /// It came to its first match by direct entry. Otherwise its steps start at node 1.
  bool direct_entry = false;
  /// It left before node M. Otherwise its steps run to node M.
  bool direct_exit = false;

  bool operator==(const PathHit&) const = default;
};

/// The core states of a path, in order, with the wings as the deletions that they are. N emits the
/// residues before the first hit, J those between hits and C the rest. An impossible sequence has
/// no hit.
struct Path {
  std::vector<Step> steps;
  std::vector<PathHit> hits;

  std::span<const Step> steps_of(const PathHit& hit) const {
    return std::span(steps).subspan(hit.first_step, hit.step_count);
  }

  bool operator==(const Path&) const = default;
};

struct ViterbiPath {
  Path path;
  double log_odds = 0;  ///< Of this path, in nats.
};

/// The most probable path.
STRIPEHMM_API ViterbiPath viterbi_path(const PreparedProfile& profile, Residues residues,
                                       Workspace& workspace, const DecodeOptions& options = {});

struct AccuratePath {
  Path path;
  double log_odds = 0;  ///< Forward's, in nats.
  /// [0..L]: the posterior of the state that emits residue i in this path, flanks too.
  std::vector<float> posterior;
  double accuracy = 0;  ///< The sum of `posterior`.
  /// [0..M]: the posterior of M_k, summed over the residues.
  std::vector<float> match_usage;
};

/// Among the paths with no transition of weight zero, the one with the largest summed posterior of
/// its emitting states. Ties are broken as in HMMER: going backwards, a match prefers to come from
/// M, I, D and B in that order, I and D from M, and C and J from E.
STRIPEHMM_API AccuratePath optimal_accuracy_path(const PreparedProfile& profile, Residues residues,
                                                 Workspace& workspace,
                                                 const DecodeOptions& options = {});

/// HMMER's fast generator: y <- 69069 y + 1 mod 2^32, from a hash of the seed.
class STRIPEHMM_API Random {
 public:
  explicit Random(std::uint32_t seed = 42);

  /// In [0, 1).
  double uniform() {
    state_ = 69069 * state_ + 1;
    return state_ * 0x1p-32;
  }

 private:
  std::uint32_t state_;
};

/// Draws `count` paths from the posterior, after one Forward pass, and hands each to `take`. The
/// path is valid during that call, in which `workspace` must not be used. In local mode the draws
/// and the order of the options are HMMER's, so the same seed gives its paths. Returns Forward's
/// log odds; an impossible sequence gives no path.
STRIPEHMM_API double sample_paths(const PreparedProfile& profile, Residues residues,
                                  std::size_t count, Random& random,
                                  const std::function<void(const Path&)>& take,
                                  Workspace& workspace, const DecodeOptions& options = {});

/// The log odds of one path, in nats: -inf if the model does not allow it.
STRIPEHMM_API double path_log_odds(const Model& model, Residues residues, const Path& path,
                                   std::optional<std::size_t> target_length = {});

}  // namespace stripehmm
