#include "stripehmm/counts.hpp"

#include "decode/tally.hpp"
#include "stripehmm/error.hpp"

namespace stripehmm {

using decode::add_scaled;

Counts::Counts(Alphabet counted, std::size_t length)
    : alphabet(counted),
      match(length + 1, letter_count(counted)),
      insert(match),
      n_emissions(match.columns()),
      j_emissions(match.columns()),
      c_emissions(match.columns()),
      transitions(length + 1),
      entry(length + 1),
      exit(entry),
      wing_entry(entry),
      wing_exit(entry) {}

void Counts::add(const Counts& other, double weight) {
  if (match.rows() != other.match.rows() || match.columns() != other.match.columns()) {
    throw Error("counts of different lengths or alphabets cannot be added");
  }
  add_scaled(match.values(), other.match.values(), weight);
  add_scaled(insert.values(), other.insert.values(), weight);
  add_scaled(n_emissions, other.n_emissions, weight);
  add_scaled(j_emissions, other.j_emissions, weight);
  add_scaled(c_emissions, other.c_emissions, weight);
  add_scaled(entry, other.entry, weight);
  add_scaled(exit, other.exit, weight);
  add_scaled(wing_entry, other.wing_entry, weight);
  add_scaled(wing_exit, other.wing_exit, weight);
  for (std::size_t k = 0; k < transitions.size(); ++k) {
    add_scaled(transitions[k], other.transitions[k], weight);
  }
  add_scaled(flanks, other.flanks, weight);
}

PooledCounts pool(const Counts& counts) {
  PooledCounts pooled{.flanks = counts.flanks, .insert = counts.n_emissions};
  const std::size_t M = counts.length();
  if (M == 0) return pooled;
  pooled.bm = counts.transitions[0].mm;
  pooled.bd = counts.transitions[0].md;
  add_scaled(pooled.insert, counts.j_emissions, 1);
  add_scaled(pooled.insert, counts.c_emissions, 1);
  for (std::size_t k = 1; k <= M; ++k) {
    add_scaled(pooled.transitions, counts.transitions[k], 1);
    add_scaled(pooled.insert, counts.insert[k], 1);
    pooled.bz += counts.entry[k];
    pooled.mw += counts.exit[k];
    if (k > 2) pooled.zz += counts.entry[k] * static_cast<double>(k - 2);
    if (k < M) pooled.ww += counts.exit[k] * static_cast<double>(M - k - 1);
  }
  return pooled;
}

}  // namespace stripehmm
