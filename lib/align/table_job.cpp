// The tables of `decode`.
#include <fmt/core.h>

#include <array>
#include <charconv>
#include <cmath>
#include <numeric>
#include <type_traits>

#include "align/chunks.hpp"
#include "io/decimals.hpp"
#include "io/text.hpp"
#include "stripehmm/coefficients.hpp"
#include "stripehmm/decode_jobs.hpp"
#include "stripehmm/limits.hpp"

namespace stripehmm {
namespace {

std::string header(DecodeTable table, Alphabet alphabet) {
  switch (table) {
    case DecodeTable::residues:
      return "sequence\tposition\tresidue\tn\tj\tc\tinside\tbegin\tend\n";
    case DecodeTable::states:
      return "sequence\tposition\tresidue\tstate\tnode\tposterior\n";
    case DecodeTable::nodes:
      return "sequence\tnode\tmatch\tinsert\tdirect_entry\twing_entry\tdirect_exit\twing_exit\n";
    case DecodeTable::paths:
      return "sequence\tpath\tlog_prob\thit\tfrom\tto\tnode_from\tnode_to\tentry\texit\tsteps\n";
    case DecodeTable::coefficients:
      break;
  }
  std::string text = "sequence\tnode\tlog_prob\tconstant";
  for (std::size_t a = 0; a < letter_count(alphabet); ++a) (text += '\t') += symbols(alphabet)[a];
  return text + '\n';
}

/// As in "2D35M1I4M".
std::string run_lengths(std::span<const Step> steps) {
  std::string text;
  for (std::size_t start = 0, n = 1; n <= steps.size(); ++n) {
    if (n < steps.size() && steps[n].state == steps[start].state) continue;
    text += fmt::format("{}{}", n - start, "MID"[static_cast<int>(steps[start].state)]);
    start = n;
  }
  return text;
}

/// A number that may have any size, to six digits.
struct Significant {
  double value;
};

/// Appends a tab and one field. A plain floating-point number gets five decimals.
template <class Field>
void append(std::string& text, const Field& field) {
  text += '\t';
  std::array<char, detail::max_decimals_size> digits;
  char *const first = digits.data(), *const last = first + digits.size();
  if constexpr (std::is_floating_point_v<Field>) {
    text.append(first, detail::write_five_decimals(first, field));
  } else if constexpr (std::is_same_v<Field, Significant>) {
    text.append(first, std::to_chars(first, last, field.value, std::chars_format::general, 6).ptr);
  } else if constexpr (std::is_unsigned_v<Field> && !std::is_same_v<Field, char>) {
    text.append(first, std::to_chars(first, last, field).ptr);
  } else {
    text += field;
  }
}

/// Appends the rows of one sequence. Each table returns whether the sequence is possible.
struct Tables {
  const PreparedProfile& profile;
  const TableOptions& options;
  const DecodeOptions& decode;
  Workspace& workspace;
  std::string& text;
  std::string name;
  Residues x;
  Random random;

  void row(const auto&... fields) {
    text += name;
    (append(text, fields), ...);
    text += '\n';
  }

  char letter(std::size_t i) const { return symbols(profile.model().alphabet)[x[i - 1]]; }

  bool residues() {
    const HitPosteriors found = hit_posteriors(profile, x, workspace, decode);
    if (std::isinf(found.log_odds)) return false;
    for (std::size_t i = 1; i < found.residues.size(); ++i) {
      const ResiduePosterior& p = found.residues[i];
      row(i, letter(i), p.n, p.j, p.c, std::max(p.inside(), 0.0F), p.begin, p.end);
    }
    return true;
  }

  bool states() {
    const HitPosteriors found = hit_posteriors(profile, x, workspace, decode);
    const auto take = [&](std::size_t i, std::span<const float> match,
                          std::span<const float> insert) {
      const auto add = [&](char state, std::size_t k, float p) {
        if (p == 0 || p < options.min_posterior) return;
        row(i, letter(i), state, k, p);
      };
      add('N', 0, found.residues[i].n);
      for (std::size_t k = 1; k < match.size(); ++k) {
        add('M', k, match[k]);
        add('I', k, insert[k]);
      }
      add('J', 0, found.residues[i].j);
      add('C', 0, found.residues[i].c);
    };
    return !std::isinf(visit_posteriors(profile, x, take, workspace, decode).log_odds);
  }

  bool nodes() {
    const Counts counts = expected_counts(profile, x, workspace, decode);
    if (counts.flanks.ct == 0) return false;
    for (std::size_t k = 1; k <= counts.length(); ++k) {
      const Transitions& t = counts.transitions[k];
      row(k, std::accumulate(counts.match[k].begin(), counts.match[k].end(), 0.0), t.mi + t.ii,
          counts.entry[k], counts.wing_entry[k], counts.exit[k], counts.wing_exit[k]);
    }
    return true;
  }

  bool paths() {
    const Model& model = profile.model();
    std::size_t number = 0;
    const auto add = [&](const Path& path) {
      if (path.hits.empty()) return;
      ++number;
      const double log_odds = path_log_odds(model, x, path, decode.target_length);
      const double log_prob = model.to_score(log_odds, model.scored_part(x)).log_prob;
      for (std::size_t n = 0; n < path.hits.size(); ++n) {
        const PathHit& hit = path.hits[n];
        row(number, log_prob, n + 1, hit.first_residue, hit.last_residue, hit.first_node,
            hit.last_node, hit.direct_entry ? "direct" : "wing",
            hit.direct_exit ? "direct" : "wing", run_lengths(path.steps_of(hit)));
      }
    };
    if (options.path.rule == PathRule::sample) {
      return !std::isinf(sample_paths(profile, x, options.samples, random, add, workspace, decode));
    }
    add(options.path.rule == PathRule::viterbi
            ? viterbi_path(profile, x, workspace, decode).path
            : alignment_path(profile, x, workspace, decode).path);
    return number > 0;
  }
};

/// Enough to fill the lanes of a sweep. Each has a row for every node, however short it is.
constexpr std::size_t sweep_records = 32;

/// One sweep takes all of a chunk, since it has a sequence in each lane.
std::string coefficient_rows(const PreparedProfile& profile, align::Chunk& chunk,
                             const SweepOptions& options) {
  std::vector<std::string> names, texts(chunk.end - chunk.begin);
  for (std::size_t n = chunk.begin; n < chunk.end; ++n) {
    names.push_back(detail::tsv_field(chunk.batch->names[n]));
  }
  for (NodeSweep sweep(profile, chunk.residues(), options); !sweep.done(); sweep.advance()) {
    const Coefficients& c = sweep.coefficients();
    for (std::size_t n = 0; n < texts.size(); ++n) {
      if (std::isinf(c.log_scale[n])) continue;
      std::string& text = texts[n] += names[n];
      append(text, sweep.node());
      append(text, c.log_scale[n]);
      append(text, Significant{c.constant[n]});
      for (const double value : c.letters[n]) append(text, Significant{value});
      text += '\n';
    }
  }
  std::string all;
  for (std::size_t n = 0; n < texts.size(); ++n) {
    if (texts[n].empty()) chunk.mark_impossible(chunk.begin + n);
    all += texts[n];
  }
  return all;
}

}  // namespace

void decode_sequences(const PreparedProfile& profile, SequenceReader& sequences,
                      const TextSink& sink, const TableOptions& options, const DecodeJob& job) {
  const bool by_sweep = options.table == DecodeTable::coefficients;
  constexpr std::array tables{&Tables::residues, &Tables::states, &Tables::nodes, &Tables::paths};
  if (by_sweep && profile.model().hits != Hits::single) {
    throw Error("score coefficients need a single-hit model");
  }
  if (options.samples > max_samples) {
    throw Error(fmt::format("the number of samples must be at most {}", max_samples));
  }
  // A chunk's rows are held together, so with many paths a sequence is a chunk of its own.
  const std::size_t chunk_size =
      by_sweep ? 8192 : 1 + 1024 / std::max<std::size_t>(options.samples, 1);
  const auto tabulate = [&](align::Chunk& chunk, Workspace& workspace) {
    if (by_sweep) {
      return coefficient_rows(profile, chunk,
                              {.kernel = job.decode.kernel, .workspace = &workspace});
    }
    std::string text;
    for (std::size_t n = chunk.begin; n < chunk.end; ++n) {
      Tables one{profile,
                 options,
                 job.decode,
                 workspace,
                 text,
                 detail::tsv_field(chunk.batch->names[n]),
                 chunk.batch->residues[n],
                 chunk.random(options.path.seed, n)};
      if (!(one.*tables.at(static_cast<std::size_t>(options.table)))()) chunk.mark_impossible(n);
    }
    return text;
  };
  sink(header(options.table, profile.model().alphabet));
  align::for_each_chunk(profile, sequences, chunk_size, job, tabulate, sink,
                        by_sweep ? sweep_records : SIZE_MAX);
}

}  // namespace stripehmm
