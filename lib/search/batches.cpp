#include "search/batches.hpp"

namespace stripehmm::detail {
namespace {

using BatchPointer = std::shared_ptr<const SequenceBatch>;

SequenceReader open(const Database& database, Alphabet alphabet, std::size_t bytes) {
  const auto* file = std::get_if<SequenceFile>(&database);
  if (!file) return {std::get<std::span<const Sequence>>(database), alphabet, bytes};
  SequenceOptions options = file->options;
  options.block_bytes = bytes;
  return {file->source, alphabet, std::move(options)};
}

}  // namespace

BatchPointer PendingBatch::get() const {
  const std::lock_guard lock(mutex_);
  if (block_) {
    try {
      batch_ = std::make_shared<const SequenceBatch>(std::move(*block_).parse());
    } catch (...) {
      failure_ = std::current_exception();
    }
    block_.reset();
  }
  if (failure_) std::rethrow_exception(failure_);
  return batch_;
}

BatchSource::BatchSource(const Database& database, Alphabet alphabet, std::size_t bytes)
    : reader_(open(database, alphabet, bytes)) {}

BatchPointer BatchSource::peek_all(std::size_t most_residues) {
  peeked_ = {cut()};
  if (!peeked_.front()) return std::make_shared<SequenceBatch>();
  BatchPointer batch = peeked_.front()->get();
  std::size_t residues = 0;
  for (const Residues sequence : batch->residues) residues += sequence.size();
  return residues > most_residues || peeked_.emplace_back(cut()) ? nullptr : batch;
}

std::shared_ptr<const PendingBatch> BatchSource::next() {
  if (peeked_.empty()) return cut();
  std::shared_ptr<const PendingBatch> batch = std::move(peeked_.front());
  peeked_.pop_front();
  return batch;
}

std::shared_ptr<const PendingBatch> BatchSource::cut() {
  std::optional<SequenceBlock> block = reader_.next_block();
  return block ? std::make_shared<PendingBatch>(std::move(*block)) : nullptr;
}

}  // namespace stripehmm::detail
