// The public calls. They check their input, and go from the fastest arithmetic to the safest until
// one can be trusted.
#include "stripehmm/decode.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "decode/reference.hpp"
#include "decode/striped.hpp"
#include "stripehmm/counts.hpp"
#include "stripehmm/error.hpp"
#include "stripehmm/path.hpp"
#include "support/huge_pages.hpp"
#include "support/memory_limit.hpp"

namespace stripehmm {
namespace {

using namespace decode;
using decode::reference::Matrices;
using simd::Arithmetic;

/// The arithmetics to try, by Kernel::automatic and by Kernel::log.
struct Rungs {
  std::initializer_list<Arithmetic> automatic, log;
};

const Rungs decoding_rungs{{Arithmetic::scaled_float, Arithmetic::scaled_double,
                            Arithmetic::extended, Arithmetic::extended_double},
                           {Arithmetic::split_log, Arithmetic::log}};
const Rungs sampling_rungs{{Arithmetic::scaled_float, Arithmetic::log}, {Arithmetic::log}};
const Rungs viterbi_rungs{{Arithmetic::best}, {Arithmetic::best}};

const Tables& tables_of(const PreparedProfile& profile) {
  return profile.tables().extension<Tables>();
}

Target make_target(const Tables& tables, Residues residues, const DecodeOptions& options) {
  const Model& model = tables.prepared.model;
  const Residues scored = detail::checked_part(model, residues);
  const std::size_t length = options.target_length.value_or(scored.size());
  if (length < scored.size()) {
    throw Error(fmt::format("{} residues are no part of a target of {}", scored.size(), length));
  }
  return {model, tables.routes, residues, scored, length, model.flanks(length)};
}

/// Returns `by_reference(target)`, or the first answer of `attempt(job)`.
template <class ByReference, class Attempt>
auto climb(const PreparedProfile& profile, Residues residues, Workspace& workspace,
           const DecodeOptions& options, const Rungs& rungs, ByReference by_reference,
           Attempt attempt) -> std::invoke_result_t<ByReference, const Target&> {
  const Tables& tables = tables_of(profile);
  const Target target = make_target(tables, residues, options);
  if (options.kernel == Kernel::reference || target.length() == 0) {
    detail::require_memory(target.length(), 3 * sizeof(double) * target.model.length());
    return by_reference(target);
  }

  detail::Scratch& scratch = workspace.scratch();
  for (const Arithmetic arithmetic : options.kernel == Kernel::log ? rungs.log : rungs.automatic) {
    const Job job{tables, target, arithmetic, scratch.extension<Buffers>(), options.matrix_bytes};
    if (!job.can_run(arithmetic == Arithmetic::best ? Algorithm::viterbi : Algorithm::forward)) {
      continue;
    }
    detail::require_memory(target.length(),
                           2 * job.kernels().record_bytes + sizeof(ResiduePosterior));
    if (auto result = attempt(job)) {
      ++scratch.count_of(arithmetic);
      return std::move(*result);
    }
    ++scratch.counts.fallbacks;
  }
  throw Error("the model has a weight that is not a number");
}

}  // namespace

HitPosteriors hit_posteriors(const PreparedProfile& profile, Residues residues,
                             Workspace& workspace, const DecodeOptions& options) {
  const auto by_reference = [](const Target& target) -> HitPosteriors {
    return Matrices(target).posteriors();
  };
  return climb(profile, residues, workspace, options, decoding_rungs, by_reference,
               striped::hit_posteriors);
}

HitPosteriors visit_posteriors(const PreparedProfile& profile, Residues residues,
                               const PosteriorRow& take, Workspace& workspace,
                               const DecodeOptions& options) {
  const auto by_reference = [&](const Target& target) -> HitPosteriors {
    Posteriors all = Matrices(target).posteriors();
    for (std::size_t i = 1; i <= target.length() && all.log_odds > log_zero; ++i) {
      take(i, all.match[i], all.insert[i]);
    }
    return all;
  };
  return climb(profile, residues, workspace, options, decoding_rungs, by_reference,
               [&](const Job& job) { return striped::visit_posteriors(job, take); });
}

Posteriors posteriors(const PreparedProfile& profile, Residues residues, Workspace& workspace,
                      const DecodeOptions& options) {
  const Model& model = profile.model();
  const std::size_t rows = detail::checked_part(model, residues).size() + 1,
                    columns = model.length() + 1;
  detail::require_memory(rows - 1, 2 * sizeof(float) * columns);
  auto match = detail::large_grid<float>(rows, columns),
       insert = detail::large_grid<float>(rows, columns);
  const auto keep = [&](std::size_t i, std::span<const float> m, std::span<const float> ins) {
    std::ranges::copy(m, match[i].begin());
    std::ranges::copy(ins, insert[i].begin());
  };
  HitPosteriors hits = visit_posteriors(profile, residues, keep, workspace, options);
  return {std::move(hits), std::move(match), std::move(insert)};
}

ViterbiPath viterbi_path(const PreparedProfile& profile, Residues residues, Workspace& workspace,
                         const DecodeOptions& options) {
  return climb(profile, residues, workspace, options, viterbi_rungs,
               decode::reference::viterbi_path, striped::viterbi_path);
}

AccuratePath optimal_accuracy_path(const PreparedProfile& profile, Residues residues,
                                   Workspace& workspace, const DecodeOptions& options) {
  const auto by_reference = [](const Target& target) {
    return decode::reference::optimal_accuracy_path(target, Matrices(target).posteriors());
  };
  return climb(profile, residues, workspace, options, decoding_rungs, by_reference,
               striped::optimal_accuracy_path);
}

double sample_paths(const PreparedProfile& profile, Residues residues, std::size_t count,
                    Random& random, const std::function<void(const Path&)>& take,
                    Workspace& workspace, const DecodeOptions& options) {
  // Each path would compute every block again, so more of them are allowed a larger matrix.
  DecodeOptions roomy = options;
  const std::size_t room = std::clamp<std::size_t>(count, 1, 8);
  roomy.matrix_bytes = std::min(options.matrix_bytes, SIZE_MAX / room) * room;
  const Draws draws{count, random, take};
  return climb(
      profile, residues, workspace, roomy, sampling_rungs,
      [&](const Target& target) { return decode::reference::sample_paths(target, draws); },
      [&](const Job& job) { return striped::sample_paths(job, draws); });
}

Counts expected_counts(const PreparedProfile& profile, Residues residues, Workspace& workspace,
                       const DecodeOptions& options) {
  Counts counts(profile.model().alphabet, profile.model().length());
  add_counts(profile, {&residues, 1}, {}, counts, workspace, options);
  return counts;
}

std::vector<Score> add_counts(const PreparedProfile& profile, std::span<const Residues> sequences,
                              std::span<const double> weights, Counts& counts, Workspace& workspace,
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
  Tally tally(model);
  striped::Counter counter(tables_of(profile), tally);
  std::vector<Score> scores;
  for (std::size_t n = 0; n < sequences.size(); ++n) {
    const double weight = weights.empty() ? 1 : weights[n];
    const double log_odds = climb(
        profile, sequences[n], workspace, options, decoding_rungs,
        [&](const Target& target) { return Matrices(target).add_counts(weight, tally); },
        [&](const Job& job) { return counter.add(job, weight); });
    scores.push_back(model.to_score(log_odds, model.scored_part(sequences[n])));
  }
  counter.finish();
  tally.add_to(model, tables_of(profile).routes, counts);
  return scores;
}

}  // namespace stripehmm
