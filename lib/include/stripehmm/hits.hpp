// What a search finds, and the thresholds that decide what is reported.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "stripehmm/domains.hpp"
#include "stripehmm/export.hpp"
#include "stripehmm/profile.hpp"

namespace stripehmm {

/// A profile or a sequence. Empty text means absent.
struct Record {
  std::string name, accession, description;
  std::size_t length = 0;

  bool operator==(const Record&) const = default;
};

/// The rows of an alignment as a report prints them, with a character for each column.
struct AlignmentText {
  std::string profile;    ///< The consensus, or `.` over an insert.
  std::string agreement;  ///< The consensus if it is matched, `+` for a positive score, or a space.
  std::string sequence;   ///< Upper case if matched, lower case if inserted, or `-`.
  std::string posterior;  ///< 0 to 9 in tenths, `*` from 0.95, or `.`.
  std::string structure, reference, mask;  ///< The profile's own annotation, or empty.

  bool operator==(const AlignmentText&) const = default;
};

struct DomainHit {
  Interval envelope;
  Interval residues, nodes;  ///< Of the alignment.
  double bits = 0, bias_bits = 0, log_p = 0;
  double accuracy = 0;
  AlignmentText alignment;  ///< Empty if the search was not asked for it.

  /// Set by `apply_thresholds`. The conditional E-value is among the reported targets alone.
  double conditional_evalue = 0, independent_evalue = 0;
  bool reported = false, included = false;

  bool operator==(const DomainHit&) const = default;
};

struct Hit {
  Record target;
  std::uint64_t index = 0;  ///< The target's place in its database, from 0.
  double bits = 0, bias_bits = 0, log_p = 0;
  DomainCounts counts;
  std::vector<DomainHit> domains;  ///< At least one, in order along the sequence.
  std::optional<Cutoff> cutoff;    ///< The profile's own, if the thresholds ask for it.

  /// Set by `apply_thresholds`.
  double evalue = 0;
  bool included = false;

  bool operator==(const Hit&) const = default;
};

/// How many targets there were, and how many passed each filter.
struct StageCounts {
  std::uint64_t targets = 0;
  std::uint64_t target_length = 0;  ///< Their residues or nodes in all.
  std::uint64_t msv = 0, bias = 0, viterbi = 0, forward = 0;

  bool operator==(const StageCounts&) const = default;
};

/// The hits of one profile among sequences, or of one sequence among profiles.
struct QueryResult {
  Record query;
  StageCounts counts;
  std::vector<Hit> hits;

  /// Set by `apply_thresholds`: Z and domZ.
  double search_space = 0, domain_search_space = 0;
  /// Set by `apply_thresholds`: whether the best is the highest score, and not the lowest P-value.
  bool ranked_by_score = false;

  bool operator==(const QueryResult&) const = default;
};

/// At most this E-value or, if `bits` is set, at least that score.
struct Threshold {
  double evalue = 10;
  std::optional<double> bits;

  bool operator==(const Threshold&) const = default;
};

/// A profile's GA, TC or NC line.
enum class CutoffKind { gathering, trusted, noise };

struct Thresholds {
  Threshold report, report_domain;
  Threshold include{.evalue = 0.01}, include_domain{.evalue = 0.01};
  std::optional<CutoffKind> cutoff;  ///< Takes the place of all four.
  /// Z and domZ. Default: the number of targets, and the number that are reported.
  std::optional<double> search_space, domain_search_space;

  bool operator==(const Thresholds&) const = default;
};

/// Whether a hit is reported among `target_count` targets. More targets never make it so.
STRIPEHMM_API bool is_reported(const Hit& hit, const Thresholds& thresholds,
                               std::uint64_t target_count);

/// Drops the hits that are not reported, sets the E-values and marks, and sorts the best first.
/// Takes O(n log n) time for n domains.
STRIPEHMM_API void apply_thresholds(QueryResult& result, const Thresholds& thresholds);

/// The first domain with the top score, reported or not. Throws Error if there is none.
STRIPEHMM_API const DomainHit& best_domain(const Hit& hit);

}  // namespace stripehmm
