#include "score/tables.hpp"

#include <bit>
#include <cmath>
#include <limits>

namespace stripehmm::detail {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();

}  // namespace

KernelTables::KernelTables(const Chain& chain, const Folding* folding, simd::Arithmetic arithmetic,
                           Layout layout, const simd::ScoreKernels& kernels)
    : chain_(chain), folding_(folding), arithmetic_(arithmetic) {
  if (layout == Layout::lanes && !chain.model->insert.empty()) return;
  if (folding) {
    const auto range = safe_range(chain, *folding, arithmetic);
    if (!range) return;
    tables_.range = *range;
    tables_.log2_exit_unit = folding->log2_exit_unit;
  }
  if (layout == Layout::striped) {
    build_striped(kernels.lanes);
  } else {
    build_lanes(kernels.lookup_block);
  }
  tables_.root_exit_unit = std::exp2(tables_.log2_exit_unit / 2);
  tables_.length = chain.length();
  tables_.nodes = nodes_.data();
  tables_.match = match_.data();
  tables_.insert = insert_.data();
  tables_.flank = chain.model->flank.data();
  tables_.scan = scan_.data();
  tables_.no_insert = no_insert_.data();
  usable_ = nodes_.faithful() && match_.faithful() && scan_.faithful();
}

double KernelTables::emission_factor(std::size_t k) const {
  return folding_ ? std::exp2(folding_->nodes[k].emission) : 1;
}

void KernelTables::set_node(std::size_t k, std::size_t step, std::size_t lane) {
  const std::size_t first = step * fields();
  if (folding_) {
    const FoldedNode& node = folding_->nodes[k];
    nodes_.set_log2(first + simd::im, lane, node.im);
    nodes_.set_log2(first + simd::ii, lane, node.ii);
    nodes_.set_log2(first + simd::dm, lane, node.dm);
    nodes_.set_log2(first + simd::dd, lane, node.dd);
    nodes_.set_log2(first + simd::exit, lane, folding_->nodes[k + 1].exit);
    return;
  }
  const Transitions& t = chain_.transitions[k];
  nodes_.set(first + simd::im, lane, t.im);
  nodes_.set(first + simd::ii, lane, t.ii);
  nodes_.set(first + simd::dm, lane, t.dm);
  nodes_.set(first + simd::dd, lane, t.dd);
  nodes_.set(first + simd::mm, lane, t.mm);
  nodes_.set(first + simd::mi, lane, t.mi);
  nodes_.set(first + simd::md, lane, t.md);
  nodes_.set_log2(first + simd::entry, lane, chain_.log2_entry[k + 1]);
  nodes_.set_log2(first + simd::exit, lane, chain_.log2_exit[k + 1]);
}

void KernelTables::build_striped(std::size_t V) {
  const Places places(chain_, V);
  const std::size_t Q = tables_.steps = places.Q;
  const std::size_t codes = code_count(chain_.model->alphabet);
  const bool scored_inserts = !chain_.model->insert.empty();
  nodes_ = WeightArray(arithmetic_, Q * fields(), V);
  match_ = WeightArray(arithmetic_, codes * Q, V);
  if (scored_inserts) insert_ = WeightArray(arithmetic_, codes * Q, V);
  if (tables_.range.floor_is_insert) {
    no_insert_ = WeightArray(arithmetic_, Q, V);
    for (std::size_t n = 0; n < Q * V; ++n) no_insert_.put(n, infinity);
  }

  for (std::size_t k = 0; k < chain_.length(); ++k) {
    const std::size_t q = places.vector(k), z = places.lane(k);
    set_node(k, q, z);
    match_.set_each(q, Q, z, chain_.match(k + 1), emission_factor(k + 1));
    if (scored_inserts) insert_.set_each(q, Q, z, chain_.insert(k));
    if (tables_.range.floor_is_insert && k > 0) no_insert_.put(q * V + z, 0);
  }
  set_scan(places);
}

// Lane z's first D gets, at level 0, the first M of lane z - 1 through the rest of that lane. At
// level n, if bit n - 1 of z is set, it gets the first D of the lane that simd::spread names,
// through all the lanes between.
void KernelTables::set_scan(const Places& places) {
  const std::size_t V = places.V;
  std::vector<double> from_match(V, -infinity), through(V, -infinity);
  for (std::size_t k = 1; k < chain_.length(); ++k) {
    const std::size_t z = places.lane(k);
    const double dd = folding_ ? folding_->nodes[k].dd : std::log2(chain_.transitions[k].dd);
    if (places.vector(k) == 0) {
      from_match[z] = folding_ ? 0 : std::log2(chain_.transitions[k].md);
      through[z] = dd;
    } else {
      from_match[z] += dd;
      through[z] += dd;
    }
  }

  const std::size_t levels = std::bit_width(V);
  const double reach = !folding_                                       ? infinity
                       : arithmetic_ == simd::Arithmetic::scaled_float ? 125.9
                                                                       : 1021.9;
  scan_ = WeightArray(arithmetic_, 2 * levels, V);
  const auto set = [&](std::size_t level, std::size_t z, double log2) {
    // Past twice the reach, even the largest number times this weight is a mere underflow.
    if (log2 < -2 * reach) return;
    const bool split = std::abs(log2) > reach;
    tables_.split_scan |= split;
    scan_.set_log2(2 * level, z, split ? log2 / 2 : log2);
    scan_.set_log2(2 * level + 1, z, split ? log2 / 2 : 0);
  };
  for (std::size_t z = 1; z < V; ++z) {
    set(0, z, from_match[z - 1]);
    double run = 0;
    for (std::size_t distance = 1; distance <= z; ++distance) {
      run += through[z - distance];
      for (std::size_t bit = 1; bit <= z; bit *= 2) {
        if ((z & bit) != 0 && z % bit + 1 == distance) set(std::bit_width(bit), z, run);
      }
    }
  }
}

void KernelTables::build_lanes(std::size_t block) {
  tables_.steps = (chain_.length() + block - 1) / block * block;
  nodes_ = WeightArray(arithmetic_, tables_.steps * fields(), 1);
  match_ = WeightArray(arithmetic_, tables_.steps / block * simd::lane_table_codes, block, true);
  for (std::size_t k = 0; k < chain_.length(); ++k) {
    set_node(k, k, 0);
    match_.set_each(k / block * simd::lane_table_codes, 1, k % block, chain_.match(k + 1),
                    emission_factor(k + 1));
  }
}

}  // namespace stripehmm::detail
