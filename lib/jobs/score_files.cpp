#include "stripehmm/score_files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <string>
#include <vector>

#include "io/decimals.hpp"
#include "io/text.hpp"
#include "jobs/pair_stream.hpp"
#include "stripehmm/error.hpp"

namespace stripehmm {
namespace {

using detail::SharedBatch;

struct NamedProfile {
  std::string name;
  PreparedProfile prepared;
};

struct Rows {
  std::string profile;
  std::vector<ScoreRow> rows;
  std::shared_ptr<SharedBatch> names;  // What the rows' views are of.
};

std::vector<ScoreRow> score_pair(const PreparedProfile& profile, SharedBatch& shared,
                                 const ScoreJob& options, Workspace& workspace) {
  const SequenceBatch& batch = shared.get();
  const std::size_t strands = options.strand == Strand::both ? 2 : 1;
  std::vector<ScoreRow> rows(strands * batch.size());
  std::vector<Score> scores(batch.size());
  for (std::size_t strand = 0; strand < strands; ++strand) {
    const bool reverse = strand == 1 || options.strand == Strand::reverse;
    const std::span<const Residues> residues = reverse ? shared.reversed() : batch.residues;
    score_batch(profile, residues, scores, workspace, options.score);
    for (std::size_t n = 0; n < batch.size(); ++n) {
      const std::size_t length = profile.model().scored_part(residues[n]).size();
      rows[strands * n + strand] = {batch.names[n], length, scores[n], reverse};
    }
  }
  return rows;
}

std::string format_rows(const Rows& block, bool with_strand) {
  constexpr std::size_t longest_count = 20;
  const std::string profile = detail::tsv_field(block.profile);
  const std::size_t but_name = profile.size() + longest_count + 2 * detail::max_decimals_size + 7;
  std::string quoted;  // Other names are not copied.
  const auto name_of = [&](const ScoreRow& row) -> std::string_view {
    if (!detail::needs_quotes(row.sequence)) return row.sequence;
    return quoted = detail::tsv_field(row.sequence);
  };
  std::size_t room = 0;
  for (const ScoreRow& row : block.rows) room += but_name + name_of(row).size();
  std::string text(room, '\t');  // So that stepping over a byte leaves a separator.
  char* out = text.data();
  for (const ScoreRow& row : block.rows) {
    out = std::ranges::copy(profile, out).out + 1;
    out = std::ranges::copy(name_of(row), out).out + 1;
    out = std::to_chars(out, out + longest_count, row.length).ptr + 1;
    out = detail::write_five_decimals(out, row.score.log_prob) + 1;
    out = detail::write_five_decimals(out, row.score.bits);
    if (with_strand) {
      out[1] = row.reverse ? '-' : '+';
      out += 2;
    }
    *out++ = '\n';
  }
  text.resize(out - text.data());
  return text;
}

// `finish` turns rows into what `consume` takes, on the worker that made them.
template <class Finish, class Consume>
void run(const Source& profiles, const Source& sequences, const ScoreFilesOptions& options,
         Finish finish, Consume consume) {
  detail::require_threads(options.threads);
  require_supported(options.isa);
  detail::PairStream stream(profiles, sequences, options.sequences, options.window_bytes);
  if (options.strand != Strand::forward && stream.alphabet() == Alphabet::amino) {
    throw Error(profiles.name() + ": a protein profile has no reverse strand");
  }
  std::vector<Workspace> workspaces(options.threads);
  const ScoreJob job{options.score, options.strand};
  detail::run_pairs(
      stream, options.sequences, options.threads,
      [&](const Profile& profile) {
        return NamedProfile{profile.name, PreparedProfile(profile, options.mode, options.isa)};
      },
      [&](const NamedProfile& profile, const auto& batch, std::size_t worker) {
        return finish(
            {profile.name, score_pair(profile.prepared, *batch, job, workspaces[worker]), batch});
      },
      consume);
}

}  // namespace

void score_files(const Source& profiles, const Source& sequences, const ScoreFilesOptions& options,
                 const ScoreRowsSink& sink) {
  run(
      profiles, sequences, options, [](Rows block) { return block; },
      [&](const Rows& block) { sink(block.profile, block.rows); });
}

void score_sequences(std::span<const PreparedProfile> profiles, SequenceReader& sequences,
                     const ScoreJob& job,
                     const std::function<void(std::size_t, std::span<const ScoreRow>)>& sink) {
  detail::require_threads(job.threads);
  for (const PreparedProfile& profile : profiles) {
    const Alphabet alphabet = profile.model().alphabet;
    if (letter_count(alphabet) == letter_count(sequences.alphabet())) continue;
    throw Error(fmt::format("a profile is {}, but the sequences are read as {}", name(alphabet),
                            name(sequences.alphabet())));
  }
  if (job.strand != Strand::forward && sequences.alphabet() == Alphabet::amino) {
    throw Error("a protein profile has no reverse strand");
  }
  if (profiles.empty()) return;

  struct Tile {
    std::size_t profile = 0;
    std::shared_ptr<SharedBatch> batch;
    std::vector<ScoreRow> rows;
  };
  Tile next;
  const auto produce = [&]() -> std::optional<Tile> {
    if (next.profile == 0) {
      std::optional<SequenceBlock> block = sequences.next_block();
      if (!block) return std::nullopt;
      next.batch = std::make_shared<SharedBatch>(std::move(block));
    }
    return std::exchange(next, {(next.profile + 1) % profiles.size(), next.batch});
  };
  std::vector<Workspace> workspaces(job.threads);
  detail::run_in_order(
      job.threads, produce,
      [&](Tile& tile, std::size_t worker) {
        tile.rows = score_pair(profiles[tile.profile], *tile.batch, job, workspaces[worker]);
        return std::move(tile);
      },
      [&](const Tile& tile) {
        if (tile.profile == 0) sequences.tell_skipped(tile.batch->get());
        sink(tile.profile, tile.rows);
      },
      [](const Tile& tile) { return tile.batch->is_small(); });
}

void write_score_table(const Source& profiles, const Source& sequences,
                       const ScoreFilesOptions& options,
                       const std::function<void(std::string_view)>& sink) {
  const bool with_strand = options.strand == Strand::both;
  bool started = false;
  run(
      profiles, sequences, options,
      [&](const Rows& block) { return format_rows(block, with_strand); },
      [&](const std::string& text) {
        if (!std::exchange(started, true)) {
          sink(std::string("profile\tsequence\tlength\tlog_prob\tbits") +
               (with_strand ? "\tstrand\n" : "\n"));
        }
        sink(text);
      });
}

}  // namespace stripehmm
