// Null2, and the scores that it corrects.
#include "search/null2.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

#include "stripehmm/domains.hpp"
#include "stripehmm/error.hpp"
#include "stripehmm/filters.hpp"

namespace stripehmm {
namespace {

// An ambiguity code gets the plain mean of its letters' odds, and the stop gets 1.
void fill_ambiguous_codes(Alphabet alphabet, std::span<double> odds) {
  for (std::size_t code = letter_count(alphabet); code < odds.size(); ++code) {
    const std::uint32_t letters = letters_of(alphabet, static_cast<Code>(code));
    double sum = 0;
    for (std::uint32_t rest = letters; rest != 0; rest &= rest - 1) {
      sum += odds[static_cast<std::size_t>(std::countr_zero(rest))];
    }
    odds[code] = letters == 0 ? 1 : sum / std::popcount(letters);
  }
}

// Takes away both null models. Null2 has a prior weight of 1/256 against the plain one.
CorrectedScore corrected(double log_odds, double null2_nats, std::size_t target_length,
                         bool null2) {
  const double weighted = null2_nats - std::log(256.0);
  const double bias =
      null2 ? std::max(weighted, 0.0) + std::log1p(std::exp(-std::abs(weighted))) : 0;
  return {(log_odds - null_nats(target_length) - bias) / std::numbers::ln2,
          bias / std::numbers::ln2};
}

// What the flanks of the multi-hit model pay for the residues outside the envelopes.
double outside_nats(std::size_t inside, std::size_t target_length) {
  const auto L = static_cast<double>(target_length);
  return -(L - static_cast<double>(inside)) * std::log1p(3 / L);
}

}  // namespace

std::vector<double> null2_odds(const Model& model, std::span<const float> match_usage,
                               std::size_t residue_count) {
  if (match_usage.size() != model.length() + 1 || residue_count == 0) {
    throw Error("null2 needs a usage for each of nodes 0 to M, and at least one residue");
  }
  const std::size_t K = letter_count(model.alphabet);
  std::vector<double> odds(code_count(model.alphabet));
  double matched = 0;
  for (std::size_t k = 1; k < match_usage.size(); ++k) {
    const double share = match_usage[k] / static_cast<double>(residue_count);
    matched += share;
    for (std::size_t a = 0; a < K; ++a) odds[a] += share * model.match[k][a];
  }
  for (std::size_t a = 0; a < K; ++a) odds[a] += std::max(0.0, 1 - matched);
  fill_ambiguous_codes(model.alphabet, odds);
  return odds;
}

CorrectedScore domain_score(const Domain& domain, std::size_t target_length, bool null2) {
  return corrected(domain.log_odds + outside_nats(domain.envelope.size(), target_length),
                   domain.null2_nats, target_length, null2);
}

CorrectedScore target_score(const Domains& domains, bool null2) {
  const std::size_t L = domains.target_length;
  const CorrectedScore whole = corrected(domains.log_odds, domains.null2_nats, L, null2);
  double log_odds = 0, null2_nats = 0;
  std::size_t inside = 0;
  for (const Domain& domain : domains.domains) {
    if (domain.log_odds <= (null2 ? domain.null2_nats : 0)) continue;
    log_odds += domain.log_odds;
    null2_nats += domain.null2_nats;
    inside += domain.envelope.size();
  }
  if (inside == 0) return whole;
  const CorrectedScore sum = corrected(log_odds + outside_nats(inside, L), null2_nats, L, null2);
  return sum.bits > whole.bits ? sum : whole;
}

namespace detail {

SampledNull2::SampledNull2(const Model& model, Residues region)
    : alphabet_(model.alphabet),
      region_(region),
      sums_(model.length() + 1, letter_count(alphabet_)),
      excess_(region.size() + 1),
      odds_(code_count(alphabet_)),
      ambiguous_(std::ranges::max(region) >= letter_count(alphabet_)) {
  for (std::size_t k = 1; k < sums_.rows(); ++k) {
    std::ranges::transform(sums_[k - 1], model.match[k], sums_[k].begin(), std::plus{});
  }
}

// As in HMMER, an insert counts as its node's match, and a domain's first residue keeps odds 1.
void SampledNull2::add(const Path& path) {
  ++paths_;
  const std::size_t K = sums_.columns();
  double* const odds = odds_.data();
  const auto add_nodes = [&](std::size_t first, std::size_t last, double weight) {
    const std::span<const double> before = sums_[first - 1], after = sums_[last];
    for (std::size_t a = 0; a < K; ++a) odds[a] += weight * (after[a] - before[a]);
  };
  for (const PathHit& hit : path.hits) {
    const std::span<const Step> steps = path.steps_of(hit);
    const double share = 1.0 / (hit.last_residue - hit.first_residue + 1);
    std::fill_n(odds, K, 0);
    add_nodes(steps.front().node, steps.back().node, share);
    // Each run of deletions takes its nodes out again, and each run of inserts repeats its node.
    const auto is_match = [](const Step& step) { return step.state == State::match; };
    for (auto run = steps.begin();
         (run = std::find_if_not(run, steps.end(), is_match)) != steps.end();) {
      const auto end = std::find_if(run, steps.end(), is_match);
      const double times = run->state == State::deletion ? -1 : static_cast<double>(end - run);
      add_nodes(run->node, end[-1].node, times * share);
      run = end;
    }
    if (ambiguous_) fill_ambiguous_codes(alphabet_, odds_);
    for (std::size_t i = hit.first_residue + 1; i <= hit.last_residue; ++i) {
      excess_[i] += odds[region_[i - 1]] - 1;
    }
  }
}

std::vector<double> SampledNull2::cumulative_nats() const {
  std::vector<double> nats(excess_.size());
  for (std::size_t i = 1; i < nats.size() && paths_ > 0; ++i) {
    // The floor is for a letter that only this path's rounding makes impossible.
    nats[i] =
        nats[i - 1] + std::log(std::max(1 + excess_[i] / static_cast<double>(paths_), 1e-300));
  }
  return nats;
}

}  // namespace detail
}  // namespace stripehmm
