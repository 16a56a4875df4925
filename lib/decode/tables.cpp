#include "decode/tables.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "simd/dispatch.hpp"

namespace stripehmm::decode {
namespace {

using detail::FoldedNode;
using std::log2;

std::span<float> filled(detail::AlignedBuffer& memory, std::size_t size, float value) {
  const std::span floats(static_cast<float*>(memory.reserve(size * sizeof(float))), size);
  std::ranges::fill(floats, value);
  return floats;
}

/// The weights between stored values. Folding leaves out D_M, which gets the unit of the exits.
std::vector<NodeWeights> folded_weights(const Model& model, const detail::Folding& folding) {
  const std::size_t M = model.length();
  const auto to_end = [&](double log2_weight) {
    return std::exp2(log2_weight - folding.log2_exit_unit);
  };
  std::vector<NodeWeights> weights(M + 1);
  weights[0].next_entry = 1;
  for (std::size_t k = 1; k < M; ++k) {
    const FoldedNode& node = folding.nodes[k];
    weights[k] = {.t = {1, 1, 1, std::exp2(node.im), std::exp2(node.ii), std::exp2(node.dm),
                        std::exp2(node.dd)},
                  .next_entry = 1,
                  .match_exit = to_end(node.match_unit + model.log_exit[k] / std::numbers::ln2),
                  .deletion_exit = model.deletes_exit ? to_end(node.deletion_unit) : 0};
    if (k + 1 < M) continue;
    weights[k].t.md = to_end(node.match_unit + log2(model.transitions[k].md));
    weights[k].t.dd = to_end(node.deletion_unit + log2(model.transitions[k].dd));
  }
  weights[M] = {.match_exit = to_end(folding.nodes[M].match_unit), .deletion_exit = 1};
  return weights;
}

}  // namespace

ScaledUnits::ScaledUnits(const detail::Prepared& prepared, const Places& places) {
  const detail::Direction& forward = prepared.direction(Algorithm::forward);
  const detail::Folding &f = *forward.folding,
                        &b = *prepared.direction(Algorithm::backward).folding;
  const std::size_t M = prepared.model.length();
  const auto unit = [&](double log2_unit) {
    const double relative = log2_unit - f.log2_exit_unit;
    usable &= relative == log_zero || (relative > -80 && relative < 20);
    return std::exp2(relative);
  };

  const std::span<float> cell_units = filled(cells, 2 * places.Q * places.V, 0);
  for (std::size_t k = 0; k < M; ++k) {
    const Transitions& t = forward.chain.transitions[k];
    const FoldedNode& node = f.nodes[k];
    // Backward's M_(k+1), I_k and D_(k+1).
    const double to_match = b.nodes[M - k].match_unit, to_insert = b.nodes[M - k].insert_unit;
    const double to_deletion = b.nodes[M - k].deletion_unit;
    const double entering = unit(forward.chain.log2_entry[k + 1] + to_match);
    const double leaving = unit(f.nodes[k + 1].match_unit + forward.chain.log2_exit[k + 1]);
    const double inserting = unit(node.insert_unit + to_insert);
    sums.push_back({k > 0 ? entering : 0,  // Folding gives M->M the weight of an entry.
                    unit(node.match_unit + log2(t.md) + to_deletion),
                    unit(node.insert_unit + log2(t.im) + to_match), inserting * t.ii,
                    unit(node.deletion_unit + log2(t.dm) + to_match),
                    unit(node.deletion_unit + log2(t.dd) + to_deletion), entering, leaving,
                    entering, inserting});
    cell_units[places.index(k + 1, 2)] = static_cast<float>(leaving);
    cell_units[places.index(k, 2) + places.V] = static_cast<float>(inserting);
  }
}

Gates::Gates(const Model& model, const Routes& routes, const Places& places) {
  constexpr float closed = -std::numeric_limits<float>::infinity();
  const std::size_t M = model.length(), V = places.V, row = places.Q * V;
  const std::span<float> gates = filled(memory, simd::gate_count * row + 2 * V, closed);
  const auto at = [&](simd::Gate gate, std::size_t k) -> float& {
    return gates[gate * row + places.index(k, 1)];
  };
  const auto set = [&](simd::Gate gate, std::size_t k, bool open, bool reachable = true) {
    if (open) at(gate, k) = 0;
    all_open &= open || !reachable;
  };
  for (std::size_t k = 0; k < M; ++k) {
    set(simd::open_entry, k, routes.entry[k + 1].total > log_zero);
    set(simd::open_exit, k, routes.exit[k + 1].total > log_zero, false);
    if (k == 0) continue;
    const Transitions& t = model.transitions[k];
    set(simd::open_mm, k, t.mm > 0);
    set(simd::open_mi, k, t.mi > 0);
    set(simd::open_im, k, t.im > 0);
    set(simd::open_ii, k, t.ii > 0);
    // No path with a match on both sides uses D_1 or D_M.
    set(simd::open_md, k, t.md > 0, k + 1 < M);
    set(simd::open_dm, k, t.dm > 0, k > 1);
    set(simd::open_dd, k, t.dd > 0, k > 1 && k + 1 < M);
  }

  for_each_exit(M, [&](Origin state, std::uint32_t k) {
    if (state == Origin::match && routes.exit[k].total > log_zero) exits.push_back(k);
  });
  std::ranges::reverse(exits);

  const std::span<float> from_match = gates.last(2 * V).first(V), through = gates.last(V);
  for (std::size_t z = 0; z < V; ++z) {
    float rest = 0;
    for (std::size_t q = 1; q < places.Q; ++q) rest += gates[simd::open_dd * row + q * V + z];
    from_match[z] = gates[simd::open_md * row + z] + rest;
    through[z] = gates[simd::open_dd * row + z] + rest;
  }
}

Tables::Tables(const detail::Prepared& source)
    : prepared(source),
      kernels(*simd::dispatch(source.isa, []<Isa I>() { return &simd::decode_kernels<I>(); })),
      routes(source.model),
      places(source.direction(Algorithm::forward).chain, source.kernels.lanes) {}

const std::vector<NodeWeights>& Tables::weights(simd::Arithmetic arithmetic) const {
  return weights_.at(static_cast<std::size_t>(arithmetic)).get([&] {
    if (arithmetic == simd::Arithmetic::scaled_float) {
      return folded_weights(prepared.model, *prepared.direction(Algorithm::forward).folding);
    }
    const bool best = arithmetic == simd::Arithmetic::best;
    return log_weights(prepared.model, routes, best ? Algorithm::viterbi : Algorithm::forward);
  });
}

// E is at least any match cell times its exit weight.
double Tables::ceiling(const detail::Direction& direction) const {
  return ceilings_.at(direction.chain.mirrored ? 1 : 0).get([&] {
    double least = 0;
    for (const FoldedNode& node : std::span(direction.folding->nodes).subspan(1)) {
      least = std::min(least, node.exit);
    }
    return least < -36 ? 0 : std::exp2(99 + least);
  });
}

}  // namespace stripehmm::decode
