#include "decode/lane_columns.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>
#include <numeric>

#include "decode/logs.hpp"
#include "score/float_mode.hpp"
#include "simd/dispatch.hpp"

namespace stripehmm::decode {
namespace {

using simd::max_lanes;
using simd::Wide;

constexpr Wide zero{1, simd::log_zero};

Wide from_plain(double p) {
  if (p == 0) return zero;
  const auto bits = std::bit_cast<std::int64_t>(p * 0x1p64);  // p itself may be subnormal.
  const auto m = std::bit_cast<double>((bits & 0xfffffffffffff) | 0x3ff0000000000000);
  return {static_cast<float>(m), static_cast<float>((bits >> 52) - 1023 - 64)};
}

Wide from_log(double nats) {
  if (nats == log_zero) return zero;
  const double log2 = nats / std::numbers::ln2, whole = std::floor(log2);
  return {static_cast<float>(std::exp2(log2 - whole)), static_cast<float>(whole)};
}

/// A running sum over the nodes: m 2^e.
struct Sum {
  double m = 0, e = simd::log_zero;

  static Sum of(Wide x) { return {x.e < simd::least_possible_log ? 0 : x.m, x.e}; }

  /// In units of 2^exponent.
  double over(double exponent) const {
    const auto biased = static_cast<std::int64_t>(std::clamp(e - exponent + 1023, 0.0, 2046.0));
    return m * std::bit_cast<double>(biased << 52);
  }

  Sum operator+(Wide term) const {
    const double top = std::max<double>(e, term.e);
    return {over(top) + of(term).over(top), top};
  }
};

/// See simd/column_kernels.hpp.
bool suits_plain_doubles(const Model& model) {
  constexpr double least = -100 * std::numbers::ln2;
  const std::size_t M = model.length();
  for (std::size_t k = 1; k <= M; ++k) {
    const double entry = k == 1 ? log_add(model.log_entry[1], std::log(model.transitions[0].mm))
                                : model.log_entry[k];
    if (entry < least || (k < M && model.log_exit[k] < least)) return false;
  }
  return !model.fixed_flanks && model.insert.empty();
}

class LaneColumns : public ColumnGroup {
 public:
  LaneColumns(const ColumnTables& tables, std::span<const Residues> scored, ColumnMemory memory)
      : tables_(tables),
        M_(tables.model.length()),
        block_(memory.block),
        memory_(memory),
        later_(M_ + 1, scored.size()) {
    set_lanes(scored);
  }

  void move_to(std::size_t k, std::span<const double>, std::span<NodeTerms> terms) override {
    const detail::KernelFloatMode mode;
    if (kernels_ == &tables_.kernels.plain) {
      if (tables_.plain_is_safe && step(k, terms)) return;
      kernels_ = &tables_.kernels.extended;
      for (std::size_t earlier = 1; earlier < k; ++earlier) step(earlier, terms);
    }
    step(k, terms);
  }

 private:
  /// Returns whether every whole is well within the range of a double.
  bool step(std::size_t k, std::span<NodeTerms> terms) {
    if (k == 1) {
      begin();
    } else if ((k - 1) % block_ == 0) {
      fill_block(k - 1);
    }
    simd::ColumnSums sums;
    for (std::size_t z = 0; z < max_lanes; ++z) {
      sums.exponent[z] =
          z < terms.size() ? static_cast<float>(std::max(earlier_[z].e, later_[k][z].e)) : zero.e;
    }
    kernels_->forward(lanes_, tables_.weights[k - 1], tables_.forward_odds[k - 1],
                      tables_.backward_odds[k - 1], column(0), backward(k), sums);

    const auto odds = tables_.model.match[k];
    bool in_range = true;
    for (std::size_t z = 0; z < terms.size(); ++z) {
      NodeTerms& lane = terms[z];
      earlier_[z] = earlier_[z] + sums.left[z];
      const double top = sums.exponent[z];
      lane.log_unit = top * std::numbers::ln2 + log_flanks_[z];
      lane.constant =
          earlier_[z].over(top) + later_[k][z].over(top) + Sum::of(sums.deleted[z]).over(top);
      std::copy_n(sums.matched[z], lane.by_code.size(), lane.by_code.begin());
      lane.whole = std::transform_reduce(odds.begin(), odds.end(), sums.matched[z], lane.constant);
      in_range &= lane.whole > 0x1p-900 && lane.whole < 0x1p900;
    }
    return in_range;
  }

  void set_lanes(std::span<const Residues> scored) {
    const std::size_t V = tables_.V;
    for (const Residues x : scored) lanes_.rows = std::max(lanes_.rows, x.size());
    codes_.assign((lanes_.rows + 2) * V, simd::no_residue);
    lanes_.codes = codes_.data();
    for (std::size_t z = 0; z < V; ++z) {
      const Residues x = z < scored.size() ? scored[z] : Residues();
      for (std::size_t i = 1; i <= x.size(); ++i) codes_[i * V + z] = x[i - 1];
      const Flanks f = tables_.model.flanks(x.size());
      const double loop = f.nn > 0 || f.cc > 0 ? std::max(f.nn, f.cc) : 1;
      lanes_.lengths[z] = static_cast<std::int32_t>(x.size());
      lanes_.tilt[z] = from_plain(1 / loop);
      lanes_.nn[z] = from_plain(f.nn / loop);
      lanes_.cc[z] = from_plain(f.cc / loop);
      log_flanks_[z] =
          std::log(f.nb * f.ec * f.ct) + static_cast<double>(x.size()) * std::log(loop);
    }
  }

  // In memory: Forward's column, one block of Backward's, then the checkpoints, which are
  // the first columns of the later blocks.
  std::byte* column(std::size_t n) const { return memory_.first + n * memory_.stride; }
  std::byte* backward(std::size_t k) const {
    if (k > M_) return nullptr;
    const std::size_t within = (k - 1) % block_;
    return column(1 + (within > 0 || k == 1 ? within : block_ - 1 + (k - 1) / block_));
  }

  void begin() {
    earlier_ = {};
    std::byte* next = nullptr;
    for (std::size_t k = M_; k >= 1; --k) {
      // A column that is not kept goes where Forward's will be, and stays in the cache.
      std::byte* const out = k <= block_ || (k - 1) % block_ == 0 ? backward(k) : column(0);
      Wide entering[max_lanes];
      kernels_->backward(lanes_, tables_.weights[k], tables_.backward_odds[k], next, out, entering);
      for (std::size_t z = 0; z < later_.columns() && k < M_; ++z) {
        later_[k][z] = later_[k + 1][z] + entering[z];
      }
      next = out;
    }
    kernels_->start(lanes_, column(0));
  }

  /// Columns `before` + 2 and on. The block's first is a checkpoint.
  void fill_block(std::size_t before) {
    for (std::size_t k = std::min(before + block_, M_); k > before + 1; --k) {
      kernels_->backward(lanes_, tables_.weights[k], tables_.backward_odds[k], backward(k + 1),
                         backward(k), nullptr);
    }
  }

  const ColumnTables& tables_;
  const simd::ColumnKernels* kernels_ = &tables_.kernels.plain;
  std::size_t M_, block_;
  ColumnMemory memory_;
  simd::Lanes lanes_{};
  std::vector<std::int32_t> codes_;
  Grid<Sum> later_;  ///< [k][z]: the paths that enter after node k.
  std::array<Sum, max_lanes> earlier_;
  std::array<double, max_lanes> log_flanks_{};
};

}  // namespace

ColumnTables::ColumnTables(const detail::Prepared& prepared, const Model& swept)
    : model(swept),
      kernels(*simd::dispatch(prepared.isa, []<Isa I>() { return &simd::column_kernels<I>(); })),
      V(prepared.kernels.lanes),
      lookup_block(prepared.kernels.lookup_block),
      plain_is_safe(suits_plain_doubles(swept)) {
  const std::size_t M = model.length();
  for (std::size_t k = 0; k <= M; ++k) {
    Transitions t = model.transitions[k];
    if (k == 0) t = {.dm = t.mm, .dd = t.md};
    weights.push_back({from_plain(t.mm), from_plain(t.mi), from_plain(t.md), from_plain(t.im),
                       from_plain(t.ii), from_plain(t.dm), from_plain(t.dd),
                       k < M ? from_log(model.log_entry[k + 1]) : zero,
                       from_log(k < M ? model.log_exit[k] : 0),
                       k == M || (k > 0 && model.deletes_exit), !model.insert.empty()});
    backward_odds.push_back(odds(k < M ? model.match[k + 1] : std::span<const double>(), k));
  }
}

// Flanks are geometric series here, which a code that they cannot emit would break. And a float
// exponent is exact up to 2^24, which at 64 bits a residue no real sequence passes.
bool ColumnTables::suit(Residues scored) const {
  return model.flanks_emit(scored) && scored.size() + model.length() < (1 << 18);
}

void ColumnTables::add_node(std::span<const double> match) {
  forward_odds.push_back(odds(match, forward_odds.size()));
}

simd::ColumnOdds ColumnTables::odds(std::span<const double> match, std::size_t insert_node) {
  simd::ColumnOdds table;
  std::array<std::size_t, 4> first{};
  for (std::size_t n = 0; n < 4; ++n) {
    first[n] = n / lookup_block * lookup_block * simd::lane_table_codes + n % lookup_block;
  }
  for (std::size_t x = 0; x < simd::lane_table_codes; ++x) {
    const Wide m = x < match.size() ? from_plain(match[x]) : zero;
    Wide i = x < model.insert.columns() ? from_plain(model.insert[insert_node][x]) : zero;
    plain_is_safe &= m.e == zero.e || std::abs(m.e) < 120;
    if (plain_is_safe) i.m = x < match.size() ? static_cast<float>(match[x]) : 0;
    const std::array parts{m.m, m.e, i.m, i.e};
    for (std::size_t n = 0; n < 4; ++n) table.values[first[n] + x * lookup_block] = parts[n];
  }
  return table;
}

std::unique_ptr<ColumnGroup> lane_columns(const ColumnTables& tables,
                                          std::span<const Residues> scored, ColumnMemory memory) {
  return std::make_unique<LaneColumns>(tables, scored, memory);
}

}  // namespace stripehmm::decode
