// Reads FASTA and FASTQ. See docs/formats.md.
// A bad file throws Error, naming the file, the line, the record and the cause.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "stripehmm/alphabet.hpp"
#include "stripehmm/export.hpp"
#include "stripehmm/sequence.hpp"
#include "stripehmm/source.hpp"

namespace stripehmm {

namespace detail {
struct RawRecords;
class SequenceCutter;
}  // namespace detail

/// What a `.` in a sequence is. `final_stop` reads it as `*` at a record's very end, and refuses it
/// elsewhere.
enum class Dots { final_stop, gap, stop };

struct ByteRange {
  std::uint64_t begin = 0, end = 0;
};

struct SequenceOptions {
  Dots dots = Dots::final_stop;
  /// Read as amino acids even a file that looks like DNA or RNA.
  bool force_alphabet = false;
  /// If set, a record with no name or a bad character is skipped, and this gets the message.
  std::function<void(const std::string&)> on_bad_record;
  /// Only the records whose header line starts in [begin, end) of a plain FASTA file. Ranges that
  /// tile the file give each record once.
  std::optional<ByteRange> range;
  /// A block ends with the first record that takes it to this size.
  std::size_t block_bytes = std::size_t{512} << 10;
};

/// Consecutive records. The views last as long as any copy of the batch.
struct SequenceBatch {
  std::vector<std::string_view> names, descriptions;
  std::vector<Residues> residues;
  /// One message for each bad record that was left out.
  std::vector<std::string> skipped;
  std::shared_ptr<const void> storage;

  std::size_t size() const { return residues.size(); }
  Sequence sequence(std::size_t n) const {
    return {std::string(names[n]), std::string(descriptions[n]),
            std::vector<Code>(residues[n].begin(), residues[n].end())};
  }
};

/// The text of consecutive records, not yet parsed.
class STRIPEHMM_API SequenceBlock {
 public:
  explicit SequenceBlock(detail::RawRecords records);
  /// Of sequences that need no parsing, and that must outlive the block and its batch.
  explicit SequenceBlock(std::span<const Sequence> sequences);
  SequenceBlock(SequenceBlock&&) noexcept;
  SequenceBlock& operator=(SequenceBlock&&) noexcept;
  ~SequenceBlock();

  /// Of its text, if it has any.
  std::size_t bytes() const;

  /// Parses in place, on any thread. It lists skipped records in the batch, and leaves it to the
  /// caller to tell `on_bad_record`.
  SequenceBatch parse() &&;

 private:
  std::unique_ptr<detail::RawRecords> records_;
  std::span<const Sequence> sequences_;
};

/// Streams sequences, holding one block at a time, in time linear in the text. Use one of the three
/// ways to read, on one thread at a time, and none after an Error. Where blocks end depends on the
/// text alone.
class STRIPEHMM_API SequenceReader {
 public:
  /// With no alphabet, it is guessed from the first 128 KiB.
  SequenceReader(const Source& source, std::optional<Alphabet> alphabet,
                 SequenceOptions options = {});
  /// For sequences in memory, which must outlive the reader and its batches.
  SequenceReader(std::span<const Sequence> sequences, Alphabet alphabet,
                 std::size_t block_bytes = SequenceOptions{}.block_bytes);
  SequenceReader(SequenceReader&&) noexcept;
  SequenceReader& operator=(SequenceReader&&) noexcept;
  ~SequenceReader();

  Alphabet alphabet() const { return alphabet_; }

  /// Each gives nothing at the end.
  std::optional<Sequence> next();
  std::optional<SequenceBatch> next_batch();
  /// The cheap part of `next_batch`, for callers that parse on other threads.
  std::optional<SequenceBlock> next_block();
  /// Tells `on_bad_record` what a block's batch left out.
  void tell_skipped(const SequenceBatch& batch) const;

 private:
  std::unique_ptr<detail::SequenceCutter> cutter_;  // Null for sequences in memory.
  Alphabet alphabet_;
  std::span<const Sequence> unread_;
  std::size_t block_bytes_ = 0;
  std::function<void(const std::string&)> on_bad_record_;
  SequenceBatch batch_;
  std::size_t position_ = 0;
};

/// Whether `SequenceOptions::range` can be used: the source is a plain FASTA file.
STRIPEHMM_API bool can_read_by_range(const Source& source);

/// Every sequence that is left.
STRIPEHMM_API std::vector<Sequence> read_sequences(SequenceReader& reader);

/// Every sequence of a source.
STRIPEHMM_API std::vector<Sequence> read_sequences(const Source& source, Alphabet alphabet,
                                                   const SequenceOptions& options = {});

}  // namespace stripehmm
