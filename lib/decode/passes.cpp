#include "decode/passes.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <numbers>

#include "decode/silent.hpp"
#include "score/float_mode.hpp"

namespace stripehmm::decode {
namespace {

/// A block of this size stays in a core's own cache between its two uses.
constexpr std::size_t cached_bytes = std::size_t{256} << 10;

/// Half of what the check allows a posterior.
constexpr double most_drift_bits = 1e-4;

std::size_t whole_lines(std::size_t bytes) { return (bytes + 63) / 64 * 64; }

}  // namespace

bool Job::can_run(Algorithm algorithm) const {
  const detail::Direction& direction = tables.prepared.direction(algorithm);
  if (!kernels().start || !direction.ladder.applies(arithmetic, target.length()) ||
      !direction.tables(arithmetic, detail::Layout::striped)) {
    return false;
  }
  // The props need B as the floor, which a model without flanks does not have.
  return !scaled() || (!target.model.flanks_off() && tables.ceiling(direction) > 0);
}

bool Job::can_decode() const {
  return can_run(Algorithm::forward) && can_run(Algorithm::backward) &&
         (!scaled() || tables.units().usable);
}

Pass::Pass(const Job& job, Algorithm algorithm, simd::Pass& description, std::size_t extra_bytes)
    : job_(job),
      direction_(job.tables.prepared.direction(algorithm)),
      buffers_(algorithm == Algorithm::backward ? job.buffers.backward : job.buffers.forward),
      pass_(description) {
  const simd::PassKernels& kernels = job.kernels();
  const std::size_t own_bytes =
      whole_lines(kernels.state_bytes + 2 * job.tables.places.Q * kernels.value_bytes);
  state_bytes_ = own_bytes + extra_bytes;
  pass_ = {.tables = *direction_.tables(job.arithmetic, detail::Layout::striped),
           .target = direction_.chain.target(job.target.residues, job.target.target_length),
           .ceiling = job.scaled() ? job.tables.ceiling(direction_) : 0,
           .state = buffers_.state.reserve(state_bytes_),
           .records = buffers_.records.reserve((job.target.length() + 2) * kernels.record_bytes)};
  simd::Range& range = pass_.tables.range;
  range.start = simd::decode_start;
  range.least_floor = std::max(range.least_floor, simd::least_decode_floor);
  extra_ = static_cast<std::byte*>(pass_.state) + own_bytes;
  kernels.start(pass_);
}

void Pass::run(std::size_t done, std::size_t last, simd::Keep keep, void* cells) const {
  const detail::KernelFloatMode mode;
  job_.kernels().run(pass_, done, last, keep, cells);
}

std::optional<double> Pass::core_log_odds(std::optional<double> expected_core) const {
  const double log2_odds = job_.kernels().log2_odds(pass_);
  if (!direction_.ladder.accepts(job_.arithmetic, log2_odds, job_.target.length(), expected_core))
    return {};
  return log2_odds * std::numbers::ln2;
}

void Pass::reserve_checkpoints(std::size_t count) {
  buffers_.checkpoints.reserve(count * state_bytes_);
}

void Pass::save(std::size_t checkpoint) const {
  auto* const all = static_cast<std::byte*>(buffers_.checkpoints.data());
  std::memcpy(all + checkpoint * state_bytes_, pass_.state, state_bytes_);
}

void Pass::restore(std::size_t checkpoint) const {
  const auto* const all = static_cast<const std::byte*>(buffers_.checkpoints.data());
  std::memcpy(pass_.state, all + checkpoint * state_bytes_, state_bytes_);
}

KeptRows::KeptRows(const Job& job, Pass& pass, simd::Keep keep) : pass_(pass), keep_(keep) {
  const bool last_rows = keep != simd::Keep::backward_cells;
  block_steps_ = steps_ = job.target.length() + (last_rows ? 1 : 0);
  row_bytes_ = (last_rows ? 3 : 2) * job.tables.places.Q * job.kernels().value_bytes;
  if (steps_ * row_bytes_ > job.matrix_bytes) {
    const auto root = static_cast<std::size_t>(std::sqrt(static_cast<double>(steps_)));
    block_steps_ = std::max(root, std::min(cached_bytes, job.matrix_bytes) / row_bytes_);
    pass.reserve_checkpoints(blocks());
  }
  // Rounded up, or each slightly longer target would fault in a new matrix. Pages that are not
  // used cost nothing.
  cells_ =
      static_cast<std::byte*>(job.buffers.cells.reserve(std::bit_ceil(block_steps_ * row_bytes_)));

  const std::size_t count = blocks();
  for (std::size_t block = 0; block < count; ++block) {
    if (count > 1) pass.save(block);
    run(block, block + 1 < count ? simd::Keep::nothing : keep);
  }
}

void KeptRows::run(std::size_t block, simd::Keep keep) {
  first_held_ = first_step(block);
  last_held_ = last_step(block);
  pass_.run(first_held_ - 1, last_held_, keep, cells_);
}

void KeptRows::load(std::size_t block) {
  pass_.restore(block);
  run(block, keep_);
}

Decoder::Decoder(const Job& job, std::size_t forward_extra_bytes)
    : forward(job, Algorithm::forward, pair.forward, forward_extra_bytes),
      backward(job, Algorithm::backward, pair.backward),
      result{.residues = std::vector<ResiduePosterior>(job.target.length() + 1)},
      job_(job) {
  pair.residues = result.residues.data();
  if (job.scaled()) {
    pair.backward.cell_units = static_cast<const float*>(job.tables.units().cells.data());
  }
}

bool Decoder::take_score() {
  const std::optional<double> core = backward.core_log_odds(0);  // The best case.
  if (!core) return false;
  const SilentPaths silent(job_.target);
  result.log_odds = log_add(*core, silent.log_odds());
  pair.log2_odds = result.log_odds / std::numbers::ln2;
  has_core_ = *core > log_zero;
  if (silent.share_of(result.log_odds) > 0) {
    silent.add_posteriors(result.log_odds, result.residues);
    silent_ = result.residues;
    pair.silent = silent_.data();
  }
  return true;
}

bool Decoder::trusted() const {
  if (!(pair.doubt < 0x1p-24)) return false;
  if (!has_core_ || !detail::has_floats(job_.arithmetic)) return true;
  // A posterior has Forward's roundings up to its row and Backward's from there, less all of
  // Backward's. On repeats these add up, and the two totals show by how much.
  const auto total = job_.kernels().log2_odds;
  if (!(std::abs(total(pair.forward) - total(pair.backward)) < most_drift_bits)) return false;
  if (backward.core_log_odds()) return true;
  double expected_core = 0;
  for (const ResiduePosterior& p : std::span(result.residues).subspan(1))
    expected_core += p.inside();
  return backward.core_log_odds(expected_core).has_value();
}

simd::Block Decoder::residues_of(KeptRows& rows, std::size_t block) const {
  // The last step of all serves residue 1, whichever kind of row was kept.
  const std::size_t past = rows.last_step(rows.blocks() - 1) + 1;
  return {past - rows.last_step(block),
          std::min(past - rows.first_step(block), job_.target.length()),
          rows.row(rows.last_step(block)), rows.row_bytes()};
}

}  // namespace stripehmm::decode
