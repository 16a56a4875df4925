// Runs a job over a stream of sequences, in chunks that depend on the input alone.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "stripehmm/decode_jobs.hpp"
#include "stripehmm/error.hpp"
#include "support/pipeline.hpp"

namespace stripehmm::align {

/// Records [begin, end) of a batch.
struct Chunk {
  std::shared_ptr<const SequenceBatch> batch;
  std::size_t begin = 0, end = 0;
  std::size_t earlier_records = 0;  ///< In the batches before this one.
  std::vector<std::size_t> impossible;

  std::span<const Residues> residues() const {
    return std::span(batch->residues).subspan(begin, end - begin);
  }

  /// The generator for record n.
  Random random(std::uint32_t seed, std::size_t n) const {
    return Random(seed + static_cast<std::uint32_t>(earlier_records + n));
  }

  void mark_impossible(std::size_t n) {
    if (!batch->residues[n].empty()) impossible.push_back(n);
  }
};

/// Calls `consume(work(chunk, workspace))` for each chunk. One ends where its residues, and one
/// more for each record, reach `chunk_size`, or at `most_records`.
template <class Work, class Consume>
void for_each_chunk(const PreparedProfile& profile, SequenceReader& reader, std::size_t chunk_size,
                    const DecodeJob& job, Work work, Consume consume,
                    std::size_t most_records = SIZE_MAX) {
  if (letter_count(reader.alphabet()) != letter_count(profile.model().alphabet)) {
    throw Error("the sequences are not read in the alphabet of the profile");
  }
  Chunk last{std::make_shared<const SequenceBatch>()};
  const auto produce = [&]() -> std::optional<Chunk> {
    while (last.end == last.batch->size()) {
      std::optional<SequenceBatch> batch = reader.next_batch();
      if (!batch) return std::nullopt;
      last = {.batch = std::make_shared<const SequenceBatch>(std::move(*batch)),
              .earlier_records = last.earlier_records + last.end};
    }
    last.begin = last.end;
    const std::size_t stop = last.begin + std::min(most_records, last.batch->size() - last.begin);
    for (std::size_t size = 0; size < chunk_size && last.end < stop; ++last.end) {
      size += last.batch->residues[last.end].size() + 1;
    }
    return last;
  };
  const std::size_t threads = detail::at_least_one_thread(job.threads);
  std::vector<Workspace> workspaces(threads);
  detail::run_in_order(
      threads, produce,
      [&](Chunk& chunk, std::size_t worker) {
        auto result = work(chunk, workspaces[worker]);
        return std::pair(std::move(chunk), std::move(result));
      },
      [&](auto& done) {
        for (const std::size_t n : done.first.impossible) {
          if (job.on_impossible) job.on_impossible(done.first.batch->names[n]);
        }
        consume(done.second);
        if (job.progress) job.progress();
      });
}

}  // namespace stripehmm::align
