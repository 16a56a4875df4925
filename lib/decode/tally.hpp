// Expected counts as a matrix gives them: by code, and with the wings still retracted.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "decode/target.hpp"
#include "stripehmm/counts.hpp"

namespace stripehmm::decode {

inline constexpr std::array transition_fields = {
    &Transitions::mm, &Transitions::mi, &Transitions::md, &Transitions::im,
    &Transitions::ii, &Transitions::dm, &Transitions::dd};

/// sum += weight * term, field by field.
inline void add_scaled(Transitions& sum, const Transitions& term, double weight) {
  for (const auto field : transition_fields) sum.*field += weight * term.*field;
}
/// `terms` may be the longer.
inline void add_scaled(std::span<double> sums, std::span<const double> terms, double weight) {
  for (std::size_t n = 0; n < sums.size(); ++n) sums[n] += weight * terms[n];
}
void add_scaled(Flanks& sum, const Flanks& term, double weight);

struct Tally {
  explicit Tally(const Model& model);

  /// Adds all that happens outside the core of one possible sequence, and its silent paths.
  /// `posteriors` includes those paths; `later_hits` is the expected number of times that J->B is
  /// taken.
  void add_flanks(const Target& target, const HitPosteriors& posteriors, double later_hits,
                  double weight);

  /// Splits codes into letters and retracted routes into their parts, and adds the result.
  void add_to(const Model& model, const Routes& routes, Counts& counts) const;

  Grid<double> match, insert;   ///< [0..M][code]
  std::vector<double> n, j, c;  ///< [code]
  /// [0..M], between the first and the last match of a hit.
  std::vector<Transitions> transitions;
  std::vector<double> first_match, last_match;  ///< [0..M]
  double sequences = 0, silent = 0, j_to_b = 0;
  std::uint32_t codes = 0;  ///< Bit x is set if any sequence had code x.
};

}  // namespace stripehmm::decode
