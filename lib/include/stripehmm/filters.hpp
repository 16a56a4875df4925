// The filters that come before Forward in a search. They give HMMER's scores, on the profile's
// multi-hit local mode. Threads may share a filter, each with its own workspace. Every call throws
// Error at a code outside the profile's alphabet.
#pragma once

#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "stripehmm/alphabet.hpp"
#include "stripehmm/check.hpp"
#include "stripehmm/export.hpp"
#include "stripehmm/isa.hpp"
#include "stripehmm/profile.hpp"

namespace stripehmm {

namespace detail {
struct FilterScratch;
struct FilterTables;
struct SsvTables;
}  // namespace detail

/// The memory of one thread. It serves any filter, grows when needed and is reused.
class STRIPEHMM_API FilterWorkspace {
 public:
  FilterWorkspace();
  FilterWorkspace(FilterWorkspace&&) noexcept;
  FilterWorkspace& operator=(FilterWorkspace&&) noexcept;
  ~FilterWorkspace();

  /// For the library's own use.
  detail::FilterScratch& scratch() { return *scratch_; }

 private:
  std::unique_ptr<detail::FilterScratch> scratch_;
};

/// One profile's filters. Their scores are log odds in nats: take away a null score, and divide by
/// ln 2, for bits. A score too high for the filter's integers is +inf.
class STRIPEHMM_API Filters {
 public:
  /// Throws Error for an invalid profile, and if this machine cannot run `isa`.
  explicit Filters(const Profile& profile, Isa isa = widest_isa());

  /// The best set of ungapped segments, in 8 bits. O(M L) time.
  double msv_nats(Residues residues, FilterWorkspace& workspace) const;

  /// The best path, in 16 bits. O(M L) time.
  double viterbi_nats(Residues residues, FilterWorkspace& workspace) const;

  /// The same for each of several sequences, and faster. Throws Error if the sizes differ.
  void viterbi_nats(std::span<const Residues> sequences, std::span<double> nats,
                    FilterWorkspace& workspace) const;

  /// The bias filter: a null score that allows for stretches of the profile's own composition. It
  /// takes the place of `null_nats`. O(L) time.
  double biased_null_nats(Residues residues) const;

 private:
  std::shared_ptr<const detail::FilterTables> tables_;
};

/// The plain null model's score for a target of this length.
STRIPEHMM_API double null_nats(std::size_t target_length);

/// A pair that may reach its profile's MSV threshold.
struct SsvCandidate {
  std::size_t profile = 0, sequence = 0;
  /// What `Filters::msv_nats` gives, if the best single segment settles it.
  std::optional<double> msv_nats;
};

/// Finds the best ungapped segment of many profiles at once. Their nodes share the vectors, so a
/// short profile costs no more for each node than a long one.
class STRIPEHMM_API SsvFilter {
 public:
  /// `min_bits[n]` is the lowest MSV score of interest for `profiles[n]`, against `null_nats`.
  /// Throws Error as Filters does, and if the sizes or the profiles' alphabets differ.
  SsvFilter(std::span<const Profile> profiles, std::span<const double> min_bits,
            Isa isa = widest_isa());

  /// Every pair whose MSV score reaches the threshold, and a few that fall short, by profile and
  /// then by sequence. Empty sequences are left out. It takes two bytes of memory a residue.
  std::vector<SsvCandidate> run(std::span<const Residues> sequences,
                                FilterWorkspace& workspace) const;

 private:
  std::shared_ptr<const detail::SsvTables> tables_;
};

/// Holds the filters to their references on one case, on every instruction set that this machine
/// can run. The integer filters must agree exactly.
STRIPEHMM_API void check_filters(const CheckCase& test, CheckReport& report);

namespace reference {

/// The scalar references of the calls of Filters, for each of several sequences.
STRIPEHMM_API std::vector<double> msv_nats(const Profile&, std::span<const Residues> sequences);
STRIPEHMM_API std::vector<double> viterbi_nats(const Profile&, std::span<const Residues> sequences);
STRIPEHMM_API std::vector<double> biased_null_nats(const Profile&,
                                                   std::span<const Residues> sequences);

}  // namespace reference
}  // namespace stripehmm
