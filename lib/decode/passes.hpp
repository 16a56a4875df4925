// Runs the decoding kernels over one target, within a bound on memory.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "decode/tables.hpp"
#include "decode/target.hpp"

namespace stripehmm::decode {

/// The memory that decoding adds to a workspace.
struct Buffers {
  struct OfPass {
    detail::AlignedBuffer state, records, checkpoints;
  };

  OfPass forward, backward;
  detail::AlignedBuffer cells, sums;
};

/// One try: a target in one arithmetic.
struct Job {
  const Tables& tables;
  const Target& target;
  simd::Arithmetic arithmetic;
  Buffers& buffers;
  std::size_t matrix_bytes;

  bool scaled() const { return detail::is_scaled(arithmetic); }
  const simd::PassKernels& kernels() const {
    return tables.kernels
        .of[static_cast<std::size_t>(arithmetic)][target.model.insert.empty() ? 0 : 1];
  }

  /// Whether this arithmetic can run this model in that direction.
  bool can_run(Algorithm algorithm) const;
  /// Whether it can run both ways and multiply the two.
  bool can_decode() const;
};

/// A pass, at its start. It must not move, since its state points to it.
class Pass {
 public:
  /// `extra_bytes` follow its state, and are a part of each checkpoint.
  Pass(const Job& job, Algorithm algorithm, simd::Pass& description, std::size_t extra_bytes = 0);

  void run(std::size_t done, std::size_t last, simd::Keep keep, void* cells) const;

  /// After step L: the log odds in nats of the paths that have a match, unless it cannot be
  /// trusted. `expected_core` is that of Ladder::accepts.
  std::optional<double> core_log_odds(std::optional<double> expected_core = {}) const;

  std::size_t state_bytes() const { return state_bytes_; }
  void* extra() const { return extra_; }

  void reserve_checkpoints(std::size_t count);
  void save(std::size_t checkpoint) const;
  void restore(std::size_t checkpoint) const;

 private:
  const Job& job_;
  const detail::Direction& direction_;
  Buffers::OfPass& buffers_;
  simd::Pass& pass_;
  std::size_t state_bytes_;
  void* extra_;
};

/// Runs a pass to its end, and gives back what any step kept. If that does not all fit, it holds
/// one block of steps at a time, and runs a block again from its checkpoint (Grice, Hughey and
/// Speck 1997, CABIOS 13:45).
class KeptRows {
 public:
  KeptRows(const Job& job, Pass& pass, simd::Keep keep);

  std::size_t row_bytes() const { return row_bytes_; }
  std::size_t blocks() const { return block_of(steps_) + 1; }
  std::size_t block_of(std::size_t step) const { return (step - 1) / block_steps_; }
  /// A block has the steps from `first_step` to `last_step`, counted from 1.
  std::size_t first_step(std::size_t block) const { return block * block_steps_ + 1; }
  std::size_t last_step(std::size_t block) const {
    return std::min((block + 1) * block_steps_, steps_);
  }

  bool holds(std::size_t step) const { return step - first_held_ < block_steps_; }

  std::byte* row(std::size_t step) {
    if (!holds(step)) load(block_of(step));
    return cells_ +
           (keep_ == simd::Keep::last_row ? step - first_held_ : last_held_ - step) * row_bytes_;
  }

 private:
  void run(std::size_t block, simd::Keep keep);
  void load(std::size_t block);

  const Pass& pass_;
  simd::Keep keep_;
  std::size_t steps_, row_bytes_, block_steps_;
  std::size_t first_held_, last_held_;
  std::byte* cells_;
};

/// Forward and Backward of one target, and the posteriors of its residues.
class Decoder {
 public:
  /// `forward_extra_bytes` are Forward's `extra_bytes`.
  explicit Decoder(const Job& job, std::size_t forward_extra_bytes = 0);
  Decoder(const Decoder&) = delete;
  Decoder& operator=(const Decoder&) = delete;

  /// Call once Backward has ended. False if its score cannot be trusted, whatever Forward finds.
  bool take_score();
  /// Whether any path has a match. If none has, `result` is complete.
  bool has_core() const { return has_core_; }
  /// Once Forward has met every row of Backward: whether the score and the posteriors can be
  /// trusted.
  bool trusted() const;

  /// The residues that Backward's `block` serves, with its rows loaded. The last block is the
  /// first.
  simd::Block residues_of(KeptRows& rows, std::size_t block) const;

  simd::Pair pair{};
  Pass forward, backward;
  HitPosteriors result;

 private:
  const Job& job_;
  std::vector<ResiduePosterior> silent_;
  bool has_core_ = false;
};

}  // namespace stripehmm::decode
