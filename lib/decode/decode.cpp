// The public calls: they check their input and choose between the reference and the kernels.
#include "stripehmm/decode.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "decode/reference.hpp"
#include "stripehmm/counts.hpp"
#include "stripehmm/error.hpp"
#include "stripehmm/path.hpp"

namespace stripehmm {

namespace {

using namespace decode;

Target make_target(const Model& model, const Routes& routes, Residues residues,
                   const DecodeOptions& options) {
  validate(model.alphabet, residues);
  const Residues scored = model.scored_part(residues);
  const std::size_t length = options.target_length.value_or(scored.size());
  return {model, routes, residues, scored, length, model.flanks(length)};
}

}  // namespace

HitPosteriors hit_posteriors(const PreparedProfile& profile, Residues residues,
                             Workspace& workspace, const DecodeOptions& options) {
  return posteriors(profile, residues, workspace, options);
}

Posteriors posteriors(const PreparedProfile& profile, Residues residues, Workspace&,
                      const DecodeOptions& options) {
  const Routes routes(profile.model());
  return decode::reference::posteriors(make_target(profile.model(), routes, residues, options));
}

HitPosteriors visit_posteriors(const PreparedProfile& profile, Residues residues,
                               const PosteriorRow& take, Workspace& workspace,
                               const DecodeOptions& options) {
  Posteriors all = posteriors(profile, residues, workspace, options);
  for (std::size_t i = 1; i < all.match.rows() && all.log_odds > log_zero; ++i) {
    take(i, all.match[i], all.insert[i]);
  }
  return all;
}

ViterbiPath viterbi_path(const PreparedProfile& profile, Residues residues, Workspace&,
                         const DecodeOptions& options) {
  const Routes routes(profile.model());
  return decode::reference::viterbi_path(make_target(profile.model(), routes, residues, options));
}

AccuratePath optimal_accuracy_path(const PreparedProfile& profile, Residues residues, Workspace&,
                                   const DecodeOptions& options) {
  const Routes routes(profile.model());
  return decode::reference::optimal_accuracy_path(
      make_target(profile.model(), routes, residues, options));
}

double sample_paths(const PreparedProfile& profile, Residues residues, std::size_t count,
                    Random& random, const std::function<void(const Path&)>& take, Workspace&,
                    const DecodeOptions& options) {
  const Routes routes(profile.model());
  return decode::reference::sample_paths(make_target(profile.model(), routes, residues, options),
                                         {count, random, take});
}

Counts expected_counts(const PreparedProfile& profile, Residues residues, Workspace& workspace,
                       const DecodeOptions& options) {
  Counts counts(profile.model().alphabet, profile.model().length());
  add_counts(profile, {&residues, 1}, {}, counts, workspace, options);
  return counts;
}

std::vector<Score> add_counts(const PreparedProfile& profile, std::span<const Residues> sequences,
                              std::span<const double> weights, Counts& counts, Workspace&,
                              const DecodeOptions& options) {
  const Model& model = profile.model();
  if (!weights.empty() && weights.size() != sequences.size()) {
    throw Error(fmt::format("{} weights for {} sequences", weights.size(), sequences.size()));
  }
  if (std::ranges::any_of(weights, [](double w) { return !std::isfinite(w) || w < 0; })) {
    throw Error("a sequence's weight must be finite and not negative");
  }
  if (counts.length() != model.length() || counts.match.columns() != letter_count(model.alphabet)) {
    throw Error("the counts do not have the length and the alphabet of the profile");
  }
  const Routes routes(model);
  Tally tally(model);
  std::vector<Score> scores;
  for (std::size_t n = 0; n < sequences.size(); ++n) {
    const Target target = make_target(model, routes, sequences[n], options);
    const double weight = weights.empty() ? 1 : weights[n];
    scores.push_back(
        model.to_score(decode::reference::add_counts(target, weight, tally), target.residues));
  }
  tally.add_to(model, routes, counts);
  return scores;
}

}  // namespace stripehmm
