// One profile's part of a search, from the MSV filter to a hit.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "stripehmm/calibrate.hpp"
#include "stripehmm/filters.hpp"
#include "stripehmm/search.hpp"
#include "support/once.hpp"

namespace stripehmm::detail {

struct SearchWorkspace {
  FilterWorkspace filters;
  Workspace scores;
};

/// The filters in order. A pair is known by the last one that it passed.
enum class Stage : std::uint8_t { none, msv, bias, viterbi, forward };

/// The line of a profile that `kind` names.
const std::optional<Cutoff>& cutoff_of(const Profile& profile, CutoffKind kind);

/// Threads may share it. Each table is built by the first target that gets as far as needing it.
class Stages {
 public:
  /// `profile` and `options` must outlive it.
  Stages(const Profile& profile, const Calibration& calibration, const SearchOptions& options);

  struct Outcome {
    Stage passed = Stage::none;
    std::optional<Hit> hit;  ///< With no target and no index.
  };

  /// The outcome of each of this profile's candidates among `sequences`.
  std::vector<Outcome> run(std::span<const SsvCandidate> candidates,
                           std::span<const Residues> sequences, SearchWorkspace& workspace) const;

 private:
  struct Late {
    Late(const Profile& profile, const Calibration& calibration, const SearchOptions& options);

    DomainFinder finder;
    ForwardTail tail;
    std::string consensus;
  };

  // A candidate that has passed the bias filter.
  struct Survivor {
    Outcome* outcome;
    Residues target;
    double null_nats, msv_nats;  // The second is over the first.
  };

  void run_viterbi(std::span<const Survivor> survivors, SearchWorkspace& workspace) const;
  void run_forward(const Survivor& survivor, Workspace& workspace) const;

  const Filters& filters() const;
  const Late& late() const;
  Hit hit_of(Residues target, const Domains& domains) const;

  const Profile& profile_;
  const SearchOptions& options_;
  Calibration calibration_;
  // The scores, in nats over the null's, at which P-values reach their limits.
  double msv_passes_, msv_skips_viterbi_, msv_is_clear_, viterbi_passes_;
  Once<Filters> filters_;
  Once<Late> late_;
};

}  // namespace stripehmm::detail
