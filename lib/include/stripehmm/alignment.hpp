// Multiple alignment of sequences to a profile. See docs/alignment.md.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "stripehmm/export.hpp"
#include "stripehmm/path.hpp"
#include "stripehmm/sequence.hpp"

namespace stripehmm {

/// The optimal-accuracy path, unless the sequence scores over 5 bits and the path has under half
/// the expected number of match states, as happens when a single-hit model meets several equal
/// copies. Then it is the optimal-accuracy path within the residues of the Viterbi path's hit, and
/// its posteriors are those given that envelope. Errors, cost and threads are as in decode.hpp.
STRIPEHMM_API AccuratePath alignment_path(const PreparedProfile& profile, Residues residues,
                                          Workspace& workspace, const DecodeOptions& options = {});

struct AlignedRow {
  Sequence sequence;
  /// A letter for each step: `M` puts the next residue in the next match column, `D` leaves that
  /// column empty, and `I` inserts the next residue. Flanks are inserts at the ends.
  std::string steps;
  /// One for each residue, or none.
  std::vector<float> posterior;
};

/// The rows of a path through a model of `length` nodes. With Hits::single there is one, with the
/// whole sequence. With Hits::multi each hit has a row of its own residues, named NAME/FROM-TO. A
/// sequence with no hit has one row, with no residue in a match column. `path` must be one of this
/// sequence through such a model, and `posterior` is [0..L] or empty.
STRIPEHMM_API std::vector<AlignedRow> aligned_rows(Sequence sequence, const Path& path,
                                                   std::span<const float> posterior,
                                                   std::size_t length, Hits hits);

/// `pfam` is Stockholm in one block.
enum class AlignmentFormat { stockholm, a2m, a3m, afa, pfam };

/// Gets the pieces of a text in order. An exception from it ends the job.
using TextSink = std::function<void(std::string_view)>;

/// Writes rows as one alignment. A2M and A3M rows go out at once; the other formats wait for the
/// widths of the inserts, and hold 3 bytes a step until `finish`. For one thread at a time.
class STRIPEHMM_API AlignmentWriter {
 public:
  /// `mask` is the profile's MM column, or empty. Throws Error if it is of another length.
  AlignmentWriter(AlignmentFormat format, Alphabet alphabet, std::size_t length, TextSink sink,
                  std::string mask = {});
  AlignmentWriter(AlignmentWriter&&) noexcept;
  AlignmentWriter& operator=(AlignmentWriter&&) noexcept;
  ~AlignmentWriter();

  /// Throws Error unless the steps fit the residues and the model's length.
  void add(const AlignedRow& row);
  /// Call it once, after the last row.
  void finish();

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace stripehmm
