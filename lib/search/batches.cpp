#include "search/batches.hpp"

namespace stripehmm::detail {
namespace {

using BatchPointer = std::shared_ptr<const SequenceBatch>;

BatchPointer view_of(std::span<const Sequence> sequences) {
  auto batch = std::make_shared<SequenceBatch>();
  for (const Sequence& sequence : sequences) {
    batch->names.emplace_back(sequence.name);
    batch->descriptions.emplace_back(sequence.description);
    batch->residues.emplace_back(sequence.residues);
  }
  return batch;
}

}  // namespace

PendingBatch::PendingBatch(std::span<const Sequence> sequences) : batch_(view_of(sequences)) {}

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
    : bytes_(bytes) {
  if (const auto* file = std::get_if<SequenceFile>(&database)) {
    SequenceOptions options = file->options;
    options.block_bytes = bytes;
    on_bad_record_ = options.on_bad_record;
    reader_.emplace(file->source, alphabet, std::move(options));
  } else {
    unread_ = std::get<std::span<const Sequence>>(database);
  }
}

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
  if (reader_) {
    std::optional<SequenceBlock> block = reader_->next_block();
    return block ? std::make_shared<PendingBatch>(std::move(*block)) : nullptr;
  }
  std::size_t count = 0;
  for (std::size_t size = 0; count < unread_.size() && size < bytes_; ++count) {
    size += unread_[count].residues.size() + sizeof(Sequence);
  }
  const std::span<const Sequence> taken = unread_.first(count);
  unread_ = unread_.subspan(count);
  return count > 0 ? std::make_shared<PendingBatch>(taken) : nullptr;
}

void BatchSource::tell_skipped(const SequenceBatch& batch) const {
  for (const std::string& message : batch.skipped) on_bad_record_(message);
}

}  // namespace stripehmm::detail
