#include "decode/lane_columns.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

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

  /// In units of 2^exponent, which is at least e.
  double over(double exponent) const {
    const auto biased = static_cast<std::int64_t>(std::max(e - exponent + 1023, 0.0));
    return e < simd::least_possible_log ? 0 : m * std::bit_cast<double>(biased << 52);
  }

  Sum operator+(Sum other) const {
    const double top = std::max(e, other.e);
    return {over(top) + other.over(top), top};
  }
  Sum operator+(Wide term) const { return *this + Sum{term.m, term.e}; }
};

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

  void move_to(std::size_t k, std::span<const double> previous,
               std::span<NodeTerms> terms) override {
    const simd::ColumnOdds odds = tables_.odds(previous, k - 1);
    simd::ColumnSums sums;
    {
      const detail::KernelFloatMode mode;
      if (k == 1) {
        begin();
      } else if ((k - 1) % block_ == 0) {
        fill_block(k - 1);
      }
      for (std::size_t z = 0; z < max_lanes; ++z) {
        sums.exponent[z] =
            z < terms.size() ? static_cast<float>(std::max(earlier_[z].e, later_[k][z].e)) : zero.e;
      }
      tables_.kernels.forward(lanes_, tables_.weights[k - 1], odds, tables_.backward_odds[k - 1],
                              column(0), backward(k), sums);
    }
    for (std::size_t z = 0; z < terms.size(); ++z) {
      earlier_[z] = earlier_[z] + sums.left[z];
      const Sum constant = earlier_[z] + later_[k][z] + sums.deleted[z];
      const double top = sums.exponent[z];
      terms[z].log_unit = top * std::numbers::ln2 + log_flanks_[z];
      terms[z].constant = constant.over(top);
      std::copy_n(sums.matched[z], terms[z].by_code.size(), terms[z].by_code.begin());
    }
  }

 private:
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
    std::byte* next = nullptr;
    for (std::size_t k = M_; k >= 1; --k) {
      // A column that is not kept goes where Forward's will be, and stays in the cache.
      std::byte* const out = k <= block_ || (k - 1) % block_ == 0 ? backward(k) : column(0);
      Wide entering[max_lanes];
      tables_.kernels.backward(lanes_, tables_.weights[k], tables_.backward_odds[k], next, out,
                               entering);
      for (std::size_t z = 0; z < later_.columns() && k < M_; ++z) {
        later_[k][z] = later_[k + 1][z] + entering[z];
      }
      next = out;
    }
    tables_.kernels.start(lanes_, column(0));
  }

  /// Columns `before` + 2 and on. The block's first is a checkpoint.
  void fill_block(std::size_t before) {
    for (std::size_t k = std::min(before + block_, M_); k > before + 1; --k) {
      tables_.kernels.backward(lanes_, tables_.weights[k], tables_.backward_odds[k],
                               backward(k + 1), backward(k), nullptr);
    }
  }

  const ColumnTables& tables_;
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
      lookup_block(prepared.kernels.lookup_block) {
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

simd::ColumnOdds ColumnTables::odds(std::span<const double> match, std::size_t insert_node) const {
  simd::ColumnOdds table;
  std::array<std::size_t, 4> first{};
  for (std::size_t n = 0; n < 4; ++n) {
    first[n] = n / lookup_block * lookup_block * simd::lane_table_codes + n % lookup_block;
  }
  for (std::size_t x = 0; x < simd::lane_table_codes; ++x) {
    const Wide m = x < match.size() ? from_plain(match[x]) : zero;
    const Wide i = x < model.insert.columns() ? from_plain(model.insert[insert_node][x]) : zero;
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
