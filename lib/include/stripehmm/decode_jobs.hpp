// Whole jobs of `align`, `decode` and `counts`: a stream of sequences against one profile, on
// several threads. Results do not depend on the threads. Callbacks run on one thread at a time, in
// the order of the sequences, and an exception from one ends the job. See docs/alignment.md.
//
// A sequence takes O(M L) time. Each job throws Error at a bad record, if the reader's alphabet is
// not the profile's, and for over `max_threads` threads. Several jobs may share a profile.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "stripehmm/alignment.hpp"
#include "stripehmm/alignment_profile.hpp"
#include "stripehmm/counts.hpp"
#include "stripehmm/export.hpp"
#include "stripehmm/sequence_reader.hpp"

namespace stripehmm {

struct DecodeJob {
  DecodeOptions decode;
  std::size_t threads = 1;
  /// Gets the name of each sequence, empty ones aside, that the model cannot emit.
  std::function<void(std::string_view name)> on_impossible;
  /// Is called between sequences, after some thousands of residues.
  std::function<void()> progress;
};

enum class PathRule {
  accuracy,  ///< `alignment_path`.
  viterbi,
  sample,  ///< The generator starts from the seed plus the number of sequences before this one.
};

struct PathChoice {
  PathRule rule = PathRule::accuracy;
  std::uint32_t seed = 42;
};

/// Adds every sequence's rows to `writer`, and finishes it. Only PathRule::accuracy has posteriors.
STRIPEHMM_API void align_sequences(const PreparedProfile& profile, SequenceReader& sequences,
                                   AlignmentWriter& writer, const PathChoice& choice = {},
                                   const DecodeJob& job = {});

/// The counts of all sequences together.
STRIPEHMM_API Counts count_sequences(const PreparedProfile& profile, SequenceReader& sequences,
                                     const DecodeJob& job = {});

/// The tab-separated columns `parameter count`: the shared parameters, then the match emissions.
/// `rules` says whether Z and W have loops.
STRIPEHMM_API std::string format_pooled_counts(const Counts& counts,
                                               const AlignmentProfile::Rules& rules);

/// What a table has a row for, within each sequence.
enum class DecodeTable { residues, states, nodes, paths, coefficients };

struct TableOptions {
  DecodeTable table = DecodeTable::residues;
  double min_posterior = 0.01;  ///< For `states`.
  PathChoice path;              ///< For `paths`.
  std::size_t samples = 1;      ///< For `paths` by PathRule::sample. At most `max_samples`.
};

/// Writes a tab-separated table, with its header. Throws Error for `coefficients` of a multi-hit
/// model, and for too many samples.
STRIPEHMM_API void decode_sequences(const PreparedProfile& profile, SequenceReader& sequences,
                                    const TextSink& sink, const TableOptions& options = {},
                                    const DecodeJob& job = {});

}  // namespace stripehmm
