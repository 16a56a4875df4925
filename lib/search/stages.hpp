// One profile's part of a search, from the MSV filter to a hit.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "search/search_mode.hpp"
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

/// The options that a profile's tables depend on.
struct Preparation {
  explicit Preparation(const SearchOptions& options)
      : mode(search_mode(options.mode)), msv_limit(options.filters.msv), isa(options.isa) {}

  ModeOptions mode;
  double msv_limit;
  Isa isa;
};

/// Threads may share it. Each table is built by the first target that gets as far as needing it.
class StageTables {
 public:
  /// For the stages from Forward on.
  struct Late {
    Late(const Profile& profile, const Calibration& calibration, const Preparation& preparation);

    DomainFinder finder;
    ForwardTail tail;
    std::string consensus;
  };

  /// Its arguments must outlive it.
  StageTables(const Profile& profile, const Calibration& calibration,
              const Preparation& preparation)
      : profile_(profile), calibration_(calibration), preparation_(preparation) {}

  const Profile& profile() const { return profile_; }
  const Calibration& calibration() const { return calibration_; }
  const Filters& filters() const;
  const Late& late() const;

 private:
  const Profile& profile_;
  const Calibration& calibration_;
  const Preparation& preparation_;
  Once<Filters> filters_;
  Once<Late> late_;
};

/// A profile's tables, with the limits of one search.
class Stages {
 public:
  /// Its arguments must outlive it.
  Stages(const StageTables& tables, const SearchSettings& settings);

  struct Outcome {
    Stage passed = Stage::none;
    std::optional<Hit> hit;  ///< With no target and no index.
  };

  /// The outcome of each of this profile's candidates among `sequences`.
  std::vector<Outcome> run(std::span<const SsvCandidate> candidates,
                           std::span<const Residues> sequences, SearchWorkspace& workspace) const;

 private:
  // A candidate that has passed the bias filter.
  struct Survivor {
    Outcome* outcome;
    Residues target;
    double null_nats, msv_nats;  // The second is over the first.
  };

  void run_viterbi(std::span<const Survivor> survivors, SearchWorkspace& workspace) const;
  void run_forward(const Survivor& survivor, Workspace& workspace) const;
  Hit hit_of(Residues target, const Domains& domains) const;

  const StageTables& tables_;
  const SearchSettings& settings_;
  // The scores, in nats over the null's, at which P-values reach their limits.
  double msv_passes_, msv_skips_viterbi_, msv_is_clear_, viterbi_passes_;
};

}  // namespace stripehmm::detail
