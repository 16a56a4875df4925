// From a sequence to its rows of an alignment.
#include <fmt/core.h>

#include <algorithm>
#include <numbers>
#include <numeric>

#include "stripehmm/alignment.hpp"

namespace stripehmm {
namespace {

/// An unrelated sequence often aligns little too, but it has no copy to choose. About one in a
/// thousand scores over this.
constexpr double related_bits = 5;

bool aligns_too_little(const AccuratePath& found) {
  const auto matches = std::ranges::count(found.path.steps, State::match, &Step::state);
  const double expected = std::reduce(found.match_usage.begin(), found.match_usage.end(), 0.0);
  return static_cast<double>(matches) < expected / 2;
}

/// The steps of one hit, with the match columns that it leaves out on either side.
void append_hit(std::string& text, std::span<const Step> steps, std::size_t length) {
  text.append(steps.front().node - 1, 'D');
  text.resize(text.size() + steps.size());
  std::ranges::transform(steps, text.end() - std::ssize(steps),
                         [](const Step& step) { return "MID"[static_cast<int>(step.state)]; });
  text.append(length - steps.back().node, 'D');
}

}  // namespace

AccuratePath alignment_path(const PreparedProfile& profile, Residues residues, Workspace& workspace,
                            const DecodeOptions& options) {
  AccuratePath whole = optimal_accuracy_path(profile, residues, workspace, options);
  const Model& model = profile.model();
  const std::size_t target_length = options.target_length.value_or(residues.size());
  const bool related =
      (whole.log_odds - model.log_null(target_length)) / std::numbers::ln2 > related_bits;
  if (model.hits == Hits::multi || model.flanks_off() || !related || !aligns_too_little(whole)) {
    return whole;
  }
  const Path best = viterbi_path(profile, residues, workspace, options).path;
  if (best.hits.empty() || best.hits[0].first_residue == 0) return whole;

  const std::uint32_t before = best.hits[0].first_residue - 1;
  DecodeOptions within = options;
  within.target_length = target_length;
  AccuratePath part = optimal_accuracy_path(
      profile, residues.subspan(before, best.hits[0].last_residue - before), workspace, within);

  for (Step& step : part.path.steps) step.residue += before;
  for (PathHit& hit : part.path.hits) {
    if (hit.first_residue == 0) continue;
    hit.first_residue += before;
    hit.last_residue += before;
  }
  whole.path = std::move(part.path);
  std::fill(whole.posterior.begin() + 1, whole.posterior.end(), 1.0F);
  std::copy(part.posterior.begin() + 1, part.posterior.end(), whole.posterior.begin() + 1 + before);
  whole.accuracy = std::accumulate(whole.posterior.begin(), whole.posterior.end(), 0.0);
  whole.match_usage = std::move(part.match_usage);
  return whole;
}

std::vector<AlignedRow> aligned_rows(Sequence sequence, const Path& path,
                                     std::span<const float> posterior, std::size_t length,
                                     Hits hits) {
  std::vector<AlignedRow> rows;
  if (hits == Hits::multi && !path.hits.empty()) {
    for (const PathHit& hit : path.hits) {
      const std::size_t first = hit.first_residue, last = hit.last_residue;
      const auto residues = Residues(sequence.residues).subspan(first - 1, last + 1 - first);
      AlignedRow& row = rows.emplace_back();
      row.sequence = {fmt::format("{}/{}-{}", sequence.name, first, last),
                      sequence.description,
                      {residues.begin(), residues.end()}};
      append_hit(row.steps, path.steps_of(hit), length);
      if (!posterior.empty()) row.posterior.assign(&posterior[first], &posterior[last] + 1);
    }
    return rows;
  }

  AlignedRow& row = rows.emplace_back(AlignedRow{std::move(sequence)});
  const std::size_t L = row.sequence.residues.size();
  row.steps.reserve(L + length);
  if (path.hits.empty()) {
    row.steps.append(L, 'I').append(length, 'D');
  } else {
    const Step& first = path.steps.front();
    row.steps.append(first.residue - (first.state == State::deletion ? 0 : 1), 'I');
    append_hit(row.steps, path.steps, length);
    row.steps.append(L - path.steps.back().residue, 'I');
  }
  if (!posterior.empty()) {
    row.posterior.assign(posterior.begin() + 1, posterior.end());
    row.posterior.resize(L, 1);  // A final stop that was not scored can only lie in the flank.
  }
  return rows;
}

}  // namespace stripehmm
