#include <bit>

#include "decode/accuracy.hpp"
#include "decode/striped.hpp"
#include "score/float_mode.hpp"

namespace stripehmm::decode::striped {
namespace {

/// Forward and optimal accuracy over Backward's rows, and the chooser that reads what they leave.
class AccuracyRows : public LikelierRoutes {
 public:
  static std::size_t state_bytes(const Places& places) {
    return (4 + 3 * places.Q) * places.V * sizeof(float);
  }

  AccuracyRows(const Job& job, Decoder& decoder, KeptRows& rows, std::span<float> posterior)
      : LikelierRoutes(job.target),
        job_(job),
        places_(job.tables.places),
        gates_(job.tables.gates()),
        decoder_(decoder),
        rows_(rows),
        posterior_(posterior),
        choices_(job.target.length() + 1),
        accuracy_{static_cast<const float*>(gates_.memory.data()), gates_.all_open,
                  static_cast<float*>(decoder.forward.extra()), choices_.data()} {
    const std::size_t blocks = rows.blocks();
    if (blocks > 1) decoder.forward.reserve_checkpoints(blocks);
    for (std::size_t block = blocks; block-- > 0;) {
      if (blocks > 1) decoder.forward.save(block);
      fill(block);
    }
  }

  /// Before the traceback, which may run blocks again.
  void read_usage(std::span<float> usage) const {
    const float* const sums = accuracy_.state + (4 + 2 * places_.Q) * places_.V;
    for (std::size_t k = 1; k < usage.size(); ++k) usage[k] = sums[places_.index(k, 1)];
  }

  bool c_from_end(std::size_t i) const { return choices_[i].c_from_end; }
  bool j_from_end(std::size_t i) const { return choices_[i].j_from_end; }
  bool b_from_n(std::size_t i) const { return choices_[i].b_from_n; }
  /// The next row has the marks. The last row has none, but is still in the kernel's state.
  Exit before_end(std::size_t i) {
    if (i == target_.length()) {
      const float* const last_row = accuracy_.state + 4 * places_.V;
      return exit_from(std::ranges::max(
          gates_.exits, {}, [&](std::uint32_t k) { return last_row[places_.index(k, 2)]; }));
    }
    const float* const cells = row(i + 1) + places_.V;
    return exit_from(*std::ranges::find_if(gates_.exits, [&](std::uint32_t k) {
      return (std::bit_cast<std::uint32_t>(cells[places_.index(k, 2)]) & simd::match_ends) != 0;
    }));
  }

  Origin before_match(std::size_t i, std::size_t k) {
    const float* const cells = row(i);
    posterior_[i] = without_choices(cells[places_.index(k, 2)]);
    const auto bits = std::bit_cast<std::uint32_t>(cells[places_.index(k - 1, 2)]);
    if ((bits & simd::choice_bits) == 0) return Origin::match;
    if (bits & simd::match_from_begin) return Origin::begin;
    return bits & simd::match_from_deletion ? Origin::deletion : Origin::insert;
  }

  Origin before_insert(std::size_t i, std::size_t k) {
    const float cell = row(i)[places_.index(k, 2) + places_.V];
    posterior_[i] = without_choices(cell);
    return std::bit_cast<std::uint32_t>(cell) & simd::insert_from_insert ? Origin::insert
                                                                         : Origin::match;
  }

  // A match in row i + 1 has led here, so that row is at hand.
  Origin before_deletion(std::size_t i, std::size_t k) {
    const auto bits = std::bit_cast<std::uint32_t>(row(i + 1)[places_.index(k - 1, 2) + places_.V]);
    return bits & simd::deletion_from_deletion ? Origin::deletion : Origin::match;
  }

 private:
  static float without_choices(float cell) {
    return std::bit_cast<float>(std::bit_cast<std::uint32_t>(cell) & ~simd::choice_bits);
  }

  void fill(std::size_t block) {
    const simd::Block residues = decoder_.residues_of(rows_, block);
    const detail::KernelFloatMode mode;
    job_.kernels().posteriors(decoder_.pair, residues, &accuracy_);
  }

  const float* row(std::size_t i) {
    const std::size_t step = target_.length() + 1 - i;
    if (!rows_.holds(step)) {
      decoder_.forward.restore(rows_.block_of(step));
      fill(rows_.block_of(step));
    }
    return reinterpret_cast<const float*>(rows_.row(step));
  }

  const Job& job_;
  const Places& places_;
  const Gates& gates_;
  Decoder& decoder_;
  KeptRows& rows_;
  std::span<float> posterior_;
  std::vector<simd::FlankChoices> choices_;
  simd::Accuracy accuracy_;
};

}  // namespace

std::optional<HitPosteriors> hit_posteriors(const Job& job) {
  if (!job.can_decode()) return {};
  Decoder decoder(job);
  const detail::KernelFloatMode mode;
  job.kernels().run_both(decoder.pair);
  if (!decoder.take_score()) return {};
  if (decoder.has_core()) job.kernels().flanks(decoder.pair);
  if (!decoder.trusted()) return {};
  return std::move(decoder.result);
}

std::optional<HitPosteriors> visit_posteriors(const Job& job, const PosteriorRow& take) {
  // A row that has been handed over cannot be taken back, so trust is settled first.
  const bool may_decline = job.scaled() || detail::has_floats(job.arithmetic);
  if (may_decline ? !hit_posteriors(job) : !job.can_decode()) return {};
  Decoder decoder(job);
  KeptRows rows(job, decoder.backward, simd::Keep::backward_cells);
  if (!decoder.take_score()) return {};
  if (decoder.result.log_odds == log_zero) return std::move(decoder.result);

  const Places& places = job.tables.places;
  std::vector<float> match(job.target.model.length() + 1), insert(match.size());
  for (std::size_t block = rows.blocks(); block-- > 0;) {
    const simd::Block residues = decoder.residues_of(rows, block);
    {
      const detail::KernelFloatMode mode;
      job.kernels().posteriors(decoder.pair, residues, nullptr);
    }
    for (std::size_t i = residues.first; i <= residues.last; ++i) {
      const auto* cells = reinterpret_cast<const float*>(rows.row(job.target.length() + 1 - i));
      for (std::size_t k = 1; k < match.size(); ++k) {
        match[k] = cells[places.index(k, 2)];
        insert[k] = cells[places.index(k, 2) + places.V];
      }
      take(i, match, insert);
    }
  }
  return std::move(decoder.result);
}

std::optional<AccuratePath> optimal_accuracy_path(const Job& job) {
  if (!job.can_decode()) return {};
  const std::size_t L = job.target.length(), M = job.target.model.length();
  Decoder decoder(job, AccuracyRows::state_bytes(job.tables.places));
  KeptRows rows(job, decoder.backward, simd::Keep::backward_cells);
  if (!decoder.take_score()) return {};

  AccuratePath result{.log_odds = decoder.result.log_odds,
                      .posterior = std::vector<float>(L + 1),
                      .match_usage = std::vector<float>(M + 1)};
  if (result.log_odds == log_zero) return result;
  AccuracyRows accuracy(job, decoder, rows, result.posterior);
  if (!decoder.trusted()) return {};
  accuracy.read_usage(result.match_usage);
  if (decoder.has_core()) {
    result.path.steps.reserve(M + M / 4);
    trace_back(accuracy, M, L, result.path);
  }
  finish_accurate_path(job.target, decoder.result.residues, result);
  return result;
}

}  // namespace stripehmm::decode::striped
