// Scores every profile of one source against every sequence of another, on several threads.
// A pair takes O(M L) time. Each job throws Error at a bad input, at a reverse strand of protein,
// and unless it has 1 to `max_threads` threads.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string_view>

#include "stripehmm/export.hpp"
#include "stripehmm/isa.hpp"
#include "stripehmm/model.hpp"
#include "stripehmm/score.hpp"
#include "stripehmm/sequence_reader.hpp"
#include "stripehmm/source.hpp"

namespace stripehmm {

/// Any but `forward` is for DNA and RNA alone.
enum class Strand { forward, reverse, both };

struct ScoreFilesOptions {
  ModeOptions mode;
  ScoreOptions score;
  Strand strand = Strand::forward;
  Isa isa = widest_isa();
  SequenceOptions sequences;
  std::size_t threads = 1;
  /// Sequences are held this much text at a time, while the profiles stream past them.
  std::size_t window_bytes = std::size_t{16} << 20;
};

struct ScoreRow {
  std::string_view sequence;
  /// L: the residues scored, which leaves out a final stop where flanks are off.
  std::size_t length = 0;
  Score score;
  bool reverse = false;
};

/// Gets the rows of one profile against a block of sequences. The views last for the call.
using ScoreRowsSink = std::function<void(std::string_view profile, std::span<const ScoreRow> rows)>;

/// Rows come by window, then profile, then sequence, then strand, whatever the number of threads.
/// `sink` and `on_bad_record` are called on any of the threads, one call at a time, and an
/// exception from either ends the job. Of several faults in the input, the first in row order is
/// thrown.
STRIPEHMM_API void score_files(const Source& profiles, const Source& sequences,
                               const ScoreFilesOptions& options, const ScoreRowsSink& sink);

/// The same, as the text of the `score` command's table, in pieces of whole lines.
STRIPEHMM_API void write_score_table(const Source& profiles, const Source& sequences,
                                     const ScoreFilesOptions& options,
                                     const std::function<void(std::string_view)>& sink);

struct ScoreJob {
  ScoreOptions score;
  Strand strand = Strand::forward;
  std::size_t threads = 1;
};

/// `score_files` for profiles that are in memory. Rows come by block of sequences and then by
/// profile, and `sink` gets the profile's index. Throws Error if their alphabets differ.
STRIPEHMM_API void score_sequences(
    std::span<const PreparedProfile> profiles, SequenceReader& sequences, const ScoreJob& job,
    const std::function<void(std::size_t profile, std::span<const ScoreRow> rows)>& sink);

}  // namespace stripehmm
