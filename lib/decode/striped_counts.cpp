#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "decode/striped.hpp"
#include "score/float_mode.hpp"

namespace stripehmm::decode::striped {
namespace {

/// A float sum takes this many rows, and then moves to a double.
constexpr std::size_t rows_per_sum = 1024;

std::uint32_t codes_in(Residues residues) {
  std::uint32_t codes = 0;
  for (const Code x : residues) codes |= 1U << x;
  return codes;
}

void move_sums(const Tables& tables, float* sums, std::uint32_t codes, double weight,
               std::vector<double>& totals) {
  const std::size_t Q = tables.places.Q, row = Q * tables.places.V;
  totals.resize((simd::sum_count + 2 * code_count(tables.prepared.model.alphabet)) * row);
  tables.kernels.move_sums(sums, totals.data(), simd::sum_count * Q, weight);
  for (; codes != 0; codes &= codes - 1) {
    const std::size_t start = (simd::sum_count + 2 * std::countr_zero(codes)) * row;
    tables.kernels.move_sums(sums + start, &totals[start], 2 * Q, weight);
  }
}

/// The sums are not negative, so an infinity or a NaN has the largest bits.
bool all_finite(std::span<const float> sums) {
  std::uint32_t carried = 0;
  for (const float sum : sums)
    carried |= (std::bit_cast<std::uint32_t>(sum) & 0x7f800000) + 0x800000;
  return carried >> 31 == 0;
}

/// What is left of a state's count. A rest as small as the rounding of floats is none.
double rest_of(double whole, double others) {
  return whole - others > 0x1p-20 * whole ? whole - others : 0;
}

}  // namespace

std::optional<double> Counter::add(const Job& job, double weight) {
  if (!job.can_decode()) return {};
  Decoder decoder(job);
  KeptRows rows(job, decoder.backward, simd::Keep::backward_last_row);
  if (!decoder.take_score()) return {};
  if (decoder.result.log_odds == log_zero) return log_zero;

  const std::size_t row = tables_.places.Q * tables_.places.V;
  const std::size_t size = (simd::sum_count + 2 * code_count(job.target.model.alphabet)) * row;
  auto* const sums = static_cast<float*>(job.buffers.sums.reserve(size * sizeof(float)));
  if (std::exchange(clean_sums_, nullptr) != sums) std::fill_n(sums, size, 0.0F);

  const std::uint32_t codes = codes_in(job.target.residues);
  const auto finite = [&] { return !job.scaled() || all_finite({sums, simd::sum_count * row}); };
  std::vector<double> pending;  // A long sequence's earlier rows, until it is known to be right.
  std::size_t rows_summed = 0;
  for (std::size_t block = rows.blocks(); block-- > 0;) {
    const detail::KernelFloatMode mode;
    const simd::Block all = decoder.residues_of(rows, block);
    for (simd::Block part = all; part.first <= all.last; part.first = part.last + 1) {
      if (rows_summed == rows_per_sum) {
        if (!finite()) return {};
        move_sums(tables_, sums, codes, weight, pending);
        rows_summed = 0;
      }
      part.last = std::min(all.last, part.first - 1 + rows_per_sum - rows_summed);
      part.cells = all.cells + (part.first - all.first) * all.row_bytes;
      job.kernels().counts(decoder.pair, part, sums);
      rows_summed += part.last + 1 - part.first;
    }
  }
  if (!decoder.trusted() || !finite()) return {};

  std::vector<double>& totals = job.scaled() ? scaled_ : plain_;
  move_sums(tables_, sums, codes, weight, totals);
  clean_sums_ = sums;
  for (std::size_t n = 0; n < pending.size(); ++n) totals[n] += pending[n];
  tally_.add_flanks(job.target, decoder.result, decoder.pair.later_hits, weight);
  return decoder.result.log_odds;
}

void Counter::finish() {
  if (!scaled_.empty()) unstripe(scaled_, &tables_.units());
  if (!plain_.empty()) unstripe(plain_, nullptr);
}

void Counter::unstripe(std::span<const double> totals, const ScaledUnits* units) {
  const Places& places = tables_.places;
  const Model& model = tables_.prepared.model;
  const std::size_t V = places.V, row = places.Q * V, codes = std::bit_width(tally_.codes);
  double matches = 0, last = 0, deletions = 0;  // Of node k.
  for (std::size_t k = 0; k < model.length(); ++k) {
    const auto unit = [&](std::size_t sum) { return units ? units->sums[k][sum] : 1; };
    const auto count = [&](simd::Sum sum) {
      return totals[places.index(k, simd::sum_count) + sum * V] * unit(sum);
    };
    const double* const emitted = &totals[simd::sum_count * row + places.index(k, 2)];
    const double match_unit = unit(simd::sum_count), insert_unit = unit(simd::sum_count + 1);
    const std::span<double> match = tally_.match[k + 1], insert = tally_.insert[k];
    double next_matches = 0, inserts = 0;
    for (std::size_t x = 0; x < codes; ++x) {
      const double m = emitted[2 * x * row] * match_unit,
                   i = emitted[2 * x * row + V] * insert_unit;
      match[x] += m;
      insert[x] += i;
      next_matches += m;
      inserts += i;
    }

    const double gaps = count(simd::sum_im);
    Transitions t{count(simd::sum_mm), gaps,
                  count(simd::sum_md), gaps,
                  count(simd::sum_ii), count(simd::sum_dm),
                  count(simd::sum_dd)};
    if (units) {
      t.mm = rest_of(matches, t.mi + t.md + last);
      t.ii = model.transitions[k].ii > 0 ? rest_of(inserts, t.im) : 0;
      t.dm = model.transitions[k].dm > 0 ? rest_of(deletions, t.dd) : 0;
    }
    add_scaled(tally_.transitions[k], t, 1);
    matches = next_matches;
    last = count(simd::last_match);
    deletions = t.md + t.dd;
    tally_.first_match[k + 1] += count(simd::first_match);
    tally_.last_match[k + 1] += last;
  }
}

}  // namespace stripehmm::decode::striped
