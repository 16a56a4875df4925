// Every profile of one source against every sequence of another, as tiles for workers.
#pragma once

#include <cstddef>
#include <exception>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

#include "stripehmm/profile_reader.hpp"
#include "stripehmm/sequence_reader.hpp"
#include "support/once.hpp"
#include "support/pipeline.hpp"

namespace stripehmm::detail {

/// Text that the first worker to need it parses, for all that share it.
class SharedBatch {
 public:
  explicit SharedBatch(std::optional<SequenceBlock> block)
      : bytes_(block ? block->bytes() : 0), block_(std::move(block)) {}

  std::size_t bytes() const { return bytes_; }
  /// Whether to read it ahead. A chromosome is not read until a thread is free for it.
  bool is_small() const { return bytes_ < std::size_t{4} << 20; }
  const SequenceBatch& get();
  /// The other strand of each sequence.
  std::span<const Residues> reversed();

 private:
  const std::size_t bytes_;
  std::optional<SequenceBlock> block_;
  Once<SequenceBatch> batch_;
  std::exception_ptr fault_;
  std::vector<std::vector<Code>> other_strands_;
  Once<std::vector<Residues>> reversed_;
};

/// One profile against one block of sequences.
struct Pair {
  std::shared_ptr<const ProfileBlock> profile;
  std::shared_ptr<SharedBatch> sequences;
  bool first_of_profile = false, first_of_sequences = false;
};

/// Reads the sequences once, a window of blocks at a time, and streams all the profiles past each
/// window. It parses nothing but the first profile, which gives the alphabet. With no sequences,
/// each profile meets one empty block, so that a bad one is still found.
class PairStream {
 public:
  PairStream(const Source& profiles, const Source& sequences, const SequenceOptions& options,
             std::size_t window_bytes);

  Alphabet alphabet() const { return sequences_.alphabet(); }
  std::optional<Pair> next();

  /// Throws Error if the profile cannot read the sequences' codes. For any thread.
  Profile parse(const ProfileBlock& block) const;

 private:
  using ProfileText = std::shared_ptr<const ProfileBlock>;

  ProfileText next_profile();
  void rewind_profiles();
  std::shared_ptr<SharedBatch> next_block();
  bool sequences_remain();

  Source profile_source_;
  ProfileReader profiles_;
  ProfileText profile_;
  ProfileText following_;
  std::size_t profile_number_ = 0;
  // A pipe cannot be read again, so its profiles are kept while there may be another window.
  bool piped_ = false, replaying_ = false;
  std::vector<ProfileText> kept_;

  SequenceReader sequences_;
  std::optional<SequenceBlock> ahead_;
  const std::size_t window_bytes_;
  std::vector<std::shared_ptr<SharedBatch>> window_;
  std::size_t filled_bytes_ = 0, position_ = 0;
};

/// Runs `consume(work(prepared, batch, worker))` for each pair, as `run_in_order` does. `prepared`
/// is `prepare(profile)`, made once for each window. `batch` is a std::shared_ptr<SharedBatch>.
/// Faults and skipped records come out in the order of the pairs too.
template <class Prepare, class Work, class Consume>
void run_pairs(PairStream& stream, const SequenceOptions& options, std::size_t threads,
               Prepare prepare, Work work, Consume consume) {
  using Ready = std::invoke_result_t<Prepare&, Profile>;
  using Value =
      std::invoke_result_t<Work&, const Ready&, const std::shared_ptr<SharedBatch>&, std::size_t>;
  struct Job {
    Pair pair;
    std::shared_ptr<Once<Ready>> prepared;
    std::exception_ptr fault;
  };
  struct Result {
    Value value;
    std::vector<std::string> skipped;
    std::exception_ptr fault;
  };

  std::shared_ptr<Once<Ready>> prepared;
  bool broken = false;
  const auto produce = [&]() -> std::optional<Job> {
    try {
      std::optional<Pair> pair = broken ? std::nullopt : stream.next();
      if (!pair) return std::nullopt;
      if (pair->first_of_profile) prepared = std::make_shared<Once<Ready>>();
      return Job{std::move(*pair), prepared};
    } catch (...) {
      broken = true;
      return Job{.fault = std::current_exception()};
    }
  };
  const auto run = [&](Job& waiting, std::size_t worker) {
    const Job job = std::move(waiting);
    Result result{.fault = job.fault};
    if (job.fault) return result;
    try {
      const Ready& ready =
          job.prepared->get([&] { return prepare(stream.parse(*job.pair.profile)); });
      if (job.pair.first_of_sequences) result.skipped = job.pair.sequences->get().skipped;
      result.value = work(ready, job.pair.sequences, worker);
    } catch (...) {
      result.fault = std::current_exception();
    }
    return result;
  };
  const auto deliver = [&](Result& result) {
    if (result.fault) std::rethrow_exception(result.fault);
    for (const std::string& message : result.skipped) options.on_bad_record(message);
    consume(result.value);
  };
  run_in_order(threads, produce, run, deliver,
               [](const Job& job) { return !job.fault && job.pair.sequences->is_small(); });
}

}  // namespace stripehmm::detail
