// A database as batches that are cut on one thread and parsed on another.
#pragma once

#include <deque>
#include <exception>
#include <memory>
#include <mutex>
#include <optional>
#include <span>

#include "stripehmm/search.hpp"

namespace stripehmm::detail {

class PendingBatch {
 public:
  explicit PendingBatch(SequenceBlock block) : bytes_(block.bytes()), block_(std::move(block)) {}

  /// Of its text, if it has any.
  std::size_t bytes() const { return bytes_; }

  /// The first call parses. If the text is bad, every call throws the same error.
  std::shared_ptr<const SequenceBatch> get() const;

 private:
  std::size_t bytes_ = 0;
  mutable std::mutex mutex_;
  mutable std::optional<SequenceBlock> block_;
  mutable std::shared_ptr<const SequenceBatch> batch_;
  mutable std::exception_ptr failure_;
};

class BatchSource {
 public:
  /// A batch is about `bytes` of text or residues.
  BatchSource(const Database& database, Alphabet alphabet, std::size_t bytes);

  /// Null at the end.
  std::shared_ptr<const PendingBatch> next();

  /// Before `next`: all the sequences, if they are one batch of at most `most_residues`. Else null.
  std::shared_ptr<const SequenceBatch> peek_all(std::size_t most_residues);

  /// Tells the caller's `on_bad_record` what the batch left out.
  void tell_skipped(const SequenceBatch& batch) const { reader_.tell_skipped(batch); }

 private:
  std::shared_ptr<const PendingBatch> cut();

  std::deque<std::shared_ptr<const PendingBatch>> peeked_;
  SequenceReader reader_;
};

}  // namespace stripehmm::detail
