#include "search/stages.hpp"

#include <cmath>
#include <numbers>

#include "align/symbols.hpp"
#include "stripehmm/profile_writer.hpp"
#include "stripehmm/statistics.hpp"

namespace stripehmm::detail {
namespace {

AlignmentText alignment_text(const Annotation& notes, const std::string& consensus,
                             const Model& model, const Domain& domain, Residues target) {
  AlignmentText text;
  for (std::string* row : {&text.profile, &text.agreement, &text.sequence, &text.posterior}) {
    row->reserve(domain.steps.size());
  }
  for (std::size_t n = 0; n < domain.steps.size(); ++n) {
    const auto [state, k, i] = domain.steps[n];
    const auto annotate = [state = state, k = k](std::string& row, const std::string& by_node) {
      if (k <= by_node.size()) row += state == State::insert ? '.' : by_node[k - 1];
    };
    annotate(text.profile, consensus);
    annotate(text.structure, notes.structure);
    annotate(text.reference, notes.reference);
    annotate(text.mask, notes.mask);
    text.posterior +=
        state == State::deletion ? '.' : align::posterior_symbol(domain.posteriors[n]);

    const Code x = target[i - 1];
    const char letter = symbols(model.alphabet)[x];
    if (state == State::match) {
      const bool same =
          code_table(model.alphabet)[static_cast<unsigned char>(text.profile.back())] == x;
      text.agreement += same ? text.profile.back() : model.match[k][x] > 1 ? '+' : ' ';
      text.sequence += letter;
    } else {
      text.agreement += ' ';
      text.sequence += state == State::insert ? align::lower_case(letter) : '-';
    }
  }
  return text;
}

double nats_at(double p, const ScoreDistribution& distribution) {
  return gumbel_bits(p, distribution) * std::numbers::ln2;
}

}  // namespace

const std::optional<Cutoff>& cutoff_of(const Profile& profile, CutoffKind kind) {
  if (kind == CutoffKind::gathering) return profile.annotation.gathering;
  return kind == CutoffKind::trusted ? profile.annotation.trusted : profile.annotation.noise;
}

Stages::Late::Late(const Profile& profile, const Calibration& calibration,
                   const SearchOptions& options)
    : finder(profile, options.mode, options.isa),
      tail(options.mode.mode == Mode::glocal || options.mode.mode == Mode::swentry
               ? calibrate_mode(profile, options.mode)
               : ForwardTail{calibration.forward}),
      consensus(profile.annotation.consensus.size() == profile.length()
                    ? profile.annotation.consensus
                    : derive_consensus(profile)) {}

Stages::Stages(const Profile& profile, const Calibration& calibration, const SearchOptions& options)
    : profile_(profile),
      options_(options),
      calibration_(calibration),
      msv_passes_(nats_at(options.filters.msv, calibration.msv)),
      msv_skips_viterbi_(nats_at(options.filters.viterbi, calibration.msv)),
      msv_is_clear_(nats_at(options.filters.forward, calibration.msv)),
      viterbi_passes_(nats_at(options.filters.viterbi, calibration.viterbi)) {}

const Filters& Stages::filters() const {
  return filters_.get([this] { return Filters(profile_, options_.isa); });
}

const Stages::Late& Stages::late() const {
  return late_.get([this] { return Late(profile_, calibration_, options_); });
}

std::vector<Stages::Outcome> Stages::run(std::span<const SsvCandidate> candidates,
                                         std::span<const Residues> sequences,
                                         SearchWorkspace& workspace) const {
  std::vector<Outcome> outcomes(candidates.size());
  std::vector<Survivor> survivors;
  for (std::size_t n = 0; n < candidates.size(); ++n) {
    const Residues target = sequences[candidates[n].sequence];
    const std::optional<double>& settled = candidates[n].msv_nats;
    const double msv = settled ? *settled : filters().msv_nats(target, workspace.filters);
    double null = null_nats(target.size());
    if (msv - null < msv_passes_) continue;
    outcomes[n].passed = Stage::msv;

    if (options_.filters.bias) null = filters().biased_null_nats(target);
    if (msv - null < msv_passes_) continue;
    outcomes[n].passed = msv - null < msv_skips_viterbi_ ? Stage::bias : Stage::viterbi;
    survivors.push_back({&outcomes[n], target, null, msv - null});
  }
  run_viterbi(survivors, workspace);
  for (const Survivor& survivor : survivors) {
    if (survivor.outcome->passed == Stage::viterbi) run_forward(survivor, workspace.scores);
  }
  return outcomes;
}

void Stages::run_viterbi(std::span<const Survivor> survivors, SearchWorkspace& workspace) const {
  std::vector<const Survivor*> waiting;
  std::vector<Residues> targets;
  for (const Survivor& survivor : survivors) {
    if (survivor.outcome->passed != Stage::bias) continue;
    waiting.push_back(&survivor);
    targets.push_back(survivor.target);
  }
  if (waiting.empty()) return;
  std::vector<double> nats(targets.size());
  filters().viterbi_nats(targets, nats, workspace.filters);
  for (std::size_t n = 0; n < waiting.size(); ++n) {
    if (nats[n] - waiting[n]->null_nats >= viterbi_passes_) {
      waiting[n]->outcome->passed = Stage::viterbi;
    }
  }
}

void Stages::run_forward(const Survivor& survivor, Workspace& workspace) const {
  const Residues target = survivor.target;
  const DomainFinder& finder = late().finder;
  const auto passes = [&](double log_odds) {
    return tail_log_p((log_odds - survivor.null_nats) / std::numbers::ln2, late().tail) <=
           std::log(options_.filters.forward);
  };
  // The posteriors come with Forward's score, so a target that is all but sure to pass skips this.
  if (survivor.msv_nats < msv_is_clear_) {
    const double bits = score(finder.multi_hit(), target, workspace).bits;
    if (!passes(bits * std::numbers::ln2 + null_nats(target.size()))) return;
  }
  const HitPosteriors posteriors = hit_posteriors(finder.multi_hit(), target, workspace);
  if (!passes(posteriors.log_odds)) return;
  survivor.outcome->passed = Stage::forward;

  const Domains domains = finder.find(target, posteriors, workspace, options_.seed);
  if (!domains.domains.empty()) survivor.outcome->hit = hit_of(target, domains);
}

Hit Stages::hit_of(Residues target, const Domains& domains) const {
  const Late& tables = late();
  const CorrectedScore whole = target_score(domains, options_.null2);
  Hit hit{.bits = whole.bits,
          .bias_bits = whole.bias_bits,
          .log_p = tail_log_p(whole.bits, tables.tail),
          .counts = domains.counts};
  if (options_.thresholds.cutoff) hit.cutoff = cutoff_of(profile_, *options_.thresholds.cutoff);
  for (const Domain& domain : domains.domains) {
    const CorrectedScore own = domain_score(domain, target.size(), options_.null2);
    hit.domains.push_back({.envelope = domain.envelope,
                           .residues = domain.residues,
                           .nodes = domain.nodes,
                           .bits = own.bits,
                           .bias_bits = own.bias_bits,
                           .log_p = tail_log_p(own.bits, tables.tail),
                           .accuracy = domain.accuracy});
    if (!options_.alignments) continue;
    hit.domains.back().alignment = alignment_text(
        profile_.annotation, tables.consensus, tables.finder.multi_hit().model(), domain, target);
  }
  return hit;
}

}  // namespace stripehmm::detail
