#include <fmt/core.h>

#include <cmath>

#include "align/chunks.hpp"
#include "stripehmm/decode_jobs.hpp"

namespace stripehmm {

Counts count_sequences(const PreparedProfile& profile, SequenceReader& sequences,
                       const DecodeJob& job) {
  constexpr std::size_t chunk_size = 16384;  // Enough to hide the fixed cost of `add_counts`.
  const Model& model = profile.model();
  Counts total(model.alphabet, model.length());
  const auto count_chunk = [&](align::Chunk& chunk, Workspace& workspace) {
    Counts counts(model.alphabet, model.length());
    const auto scores = add_counts(profile, chunk.residues(), {}, counts, workspace, job.decode);
    for (std::size_t n = 0; n < scores.size(); ++n) {
      if (std::isinf(scores[n].log_prob)) chunk.mark_impossible(chunk.begin + n);
    }
    return counts;
  };
  align::for_each_chunk(profile, sequences, chunk_size, job, count_chunk,
                        [&](const Counts& counts) { total.add(counts); });
  return total;
}

std::string format_pooled_counts(const Counts& counts, const AlignmentProfile::Rules& rules) {
  std::string text = "parameter\tcount\n";
  const auto add = [&](std::initializer_list<std::pair<std::string_view, double>> rows) {
    for (const auto& [parameter, count] : rows) {
      text += fmt::format("{}\t{:.6f}\n", parameter, count);
    }
  };
  const auto add_letters = [&](std::string_view state, std::span<const double> letters) {
    for (std::size_t a = 0; a < letters.size(); ++a) {
      add({{fmt::format("{}:{}", state, symbols(counts.alphabet)[a]), letters[a]}});
    }
  };
  const PooledCounts p = pool(counts);
  const Transitions& t = p.transitions;
  const Flanks& f = p.flanks;
  add({{"N->N", f.nn}, {"N->B", f.nb}, {"B->M", p.bm}, {"B->D", p.bd}, {"B->Z", p.bz}});
  if (rules.geometric_entry) add({{"Z->Z", p.zz}, {"Z->M", p.bz}});
  add({{"M->M", t.mm}, {"M->I", t.mi}, {"M->D", t.md}, {"M->W", p.mw}});
  if (rules.geometric_exit) add({{"W->W", p.ww}, {"W->E", p.mw}});
  add({{"I->M", t.im}, {"I->I", t.ii}, {"D->M", t.dm}, {"D->D", t.dd}});
  add({{"E->J", f.ej}, {"E->C", f.ec}, {"J->J", f.jj}, {"J->B", f.jb}});
  add({{"C->C", f.cc}, {"C->T", f.ct}});
  add_letters("I", p.insert);
  for (std::size_t k = 1; k <= counts.length(); ++k) {
    add_letters(fmt::format("M{}", k), counts.match[k]);
  }
  return text;
}

}  // namespace stripehmm
