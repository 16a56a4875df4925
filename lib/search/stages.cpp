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

StageTables::Late::Late(const Profile& profile, const Calibration& calibration,
                        const Preparation& preparation)
    : finder(profile, preparation.mode, preparation.isa),
      tail(preparation.mode.mode == Mode::glocal || preparation.mode.mode == Mode::swentry
               ? calibrate_mode(profile, preparation.mode)
               : ForwardTail{calibration.forward}),
      consensus(profile.annotation.consensus.size() == profile.length()
                    ? profile.annotation.consensus
                    : derive_consensus(profile)) {}

const Filters& StageTables::filters() const {
  return filters_.get([this] { return Filters(profile_, preparation_.isa); });
}

const StageTables::Late& StageTables::late() const {
  return late_.get([this] { return Late(profile_, calibration_, preparation_); });
}

Stages::Stages(const StageTables& tables, const SearchSettings& settings)
    : tables_(tables),
      settings_(settings),
      msv_passes_(nats_at(settings.filters.msv, tables.calibration().msv)),
      msv_skips_viterbi_(nats_at(settings.filters.viterbi, tables.calibration().msv)),
      msv_is_clear_(nats_at(settings.filters.forward, tables.calibration().msv)),
      viterbi_passes_(nats_at(settings.filters.viterbi, tables.calibration().viterbi)) {}

std::vector<Stages::Outcome> Stages::run(std::span<const SsvCandidate> candidates,
                                         std::span<const Residues> sequences,
                                         SearchWorkspace& workspace) const {
  std::vector<Outcome> outcomes(candidates.size());
  std::vector<Survivor> survivors;
  for (std::size_t n = 0; n < candidates.size(); ++n) {
    const Residues target = sequences[candidates[n].sequence];
    const std::optional<double>& settled = candidates[n].msv_nats;
    const double msv = settled ? *settled : tables_.filters().msv_nats(target, workspace.filters);
    double null = null_nats(target.size());
    if (msv - null < msv_passes_) continue;
    outcomes[n].passed = Stage::msv;

    if (settings_.filters.bias) null = tables_.filters().biased_null_nats(target);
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
  tables_.filters().viterbi_nats(targets, nats, workspace.filters);
  for (std::size_t n = 0; n < waiting.size(); ++n) {
    if (nats[n] - waiting[n]->null_nats >= viterbi_passes_) {
      waiting[n]->outcome->passed = Stage::viterbi;
    }
  }
}

void Stages::run_forward(const Survivor& survivor, Workspace& workspace) const {
  const Residues target = survivor.target;
  const DomainFinder& finder = tables_.late().finder;
  const auto passes = [&](double log_odds) {
    return tail_log_p((log_odds - survivor.null_nats) / std::numbers::ln2, tables_.late().tail) <=
           std::log(settings_.filters.forward);
  };
  // The posteriors come with Forward's score, so a target that is all but sure to pass skips this.
  if (survivor.msv_nats < msv_is_clear_) {
    const double bits = score(finder.multi_hit(), target, workspace).bits;
    if (!passes(bits * std::numbers::ln2 + null_nats(target.size()))) return;
  }
  const HitPosteriors posteriors = hit_posteriors(finder.multi_hit(), target, workspace);
  if (!passes(posteriors.log_odds)) return;
  survivor.outcome->passed = Stage::forward;

  const Domains domains = finder.find(target, posteriors, workspace, settings_.seed);
  if (!domains.domains.empty()) survivor.outcome->hit = hit_of(target, domains);
}

Hit Stages::hit_of(Residues target, const Domains& domains) const {
  const StageTables::Late& late = tables_.late();
  const CorrectedScore whole = target_score(domains, settings_.null2);
  Hit hit{.bits = whole.bits,
          .bias_bits = whole.bias_bits,
          .log_p = tail_log_p(whole.bits, late.tail),
          .counts = domains.counts};
  if (settings_.thresholds.cutoff)
    hit.cutoff = cutoff_of(tables_.profile(), *settings_.thresholds.cutoff);
  for (const Domain& domain : domains.domains) {
    const CorrectedScore own = domain_score(domain, target.size(), settings_.null2);
    hit.domains.push_back({.envelope = domain.envelope,
                           .residues = domain.residues,
                           .nodes = domain.nodes,
                           .bits = own.bits,
                           .bias_bits = own.bias_bits,
                           .log_p = tail_log_p(own.bits, late.tail),
                           .accuracy = domain.accuracy});
    if (!settings_.alignments) continue;
    hit.domains.back().alignment = alignment_text(tables_.profile().annotation, late.consensus,
                                                  late.finder.multi_hit().model(), domain, target);
  }
  return hit;
}

}  // namespace stripehmm::detail
