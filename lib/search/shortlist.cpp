#include "search/shortlist.hpp"

#include <algorithm>
#include <numbers>

#include "search/filter_memory.hpp"
#include "search/quantise.hpp"
#include "stripehmm/filters.hpp"
#include "stripehmm/statistics.hpp"

namespace stripehmm::detail {
namespace {

// The pressed calibration is in float.
constexpr double slack_bits = 1e-4;

struct Query {
  std::vector<Code> rows;  // Of the pressed table, by residue.
  int move_cost = 0;
  double null_nats = 0;
};

std::vector<Query> prepare(Alphabet alphabet, std::span<const Residues> sequences) {
  std::vector<Query> queries;
  for (const Residues residues : sequences) {
    validate(alphabet, residues);
    Query& query = queries.emplace_back(
        Query{{}, ByteScale::move_cost(residues.size()), null_nats(residues.size())});
    for (const Code x : residues) query.rows.push_back(PressedFilter::row_of(alphabet, x));
  }
  return queries;
}

// The narrowest kernels have the pressed table's 16 lanes, so they run on it as it is.
bool may_pass(const PressedFilter& filter, std::span<const Query> queries, double limit,
              AlignedVector<std::uint8_t>& row) {
  const simd::FilterKernels& kernels = filter_kernels(supported_isas().front());
  const ByteScale scale{filter.offset, filter.entry_cost};
  const double least_nats = (gumbel_bits(limit, filter.msv) - slack_bits) * std::numbers::ln2;
  row.resize(filter.vectors * PressedFilter::lanes);
  return std::ranges::any_of(queries, [&](const Query& query) {
    const int end = kernels.msv({.vectors = filter.vectors,
                                 .costs = filter.costs.data(),
                                 .offset = scale.offset,
                                 .entry_cost = scale.entry_cost + query.move_cost,
                                 .residues = query.rows.data(),
                                 .length = query.rows.size(),
                                 .row = row.data()});
    return scale.nats(end, query.move_cost) - query.null_nats >= least_nats;
  });
}

}  // namespace

std::optional<Shortlist> shortlist(PressedLibrary& library, std::span<const Residues> queries,
                                   const SearchSettings& settings) {
  const std::vector<Query> prepared = prepare(library.alphabet(), queries);
  const std::optional<CutoffKind> cutoff = settings.thresholds.cutoff;
  Shortlist list;
  AlignedVector<std::uint8_t> row;
  try {
    for (; const PressedFilter* const filter = library.next(); ++list.library.targets) {
      if (cutoff && !library.has_cutoff(static_cast<int>(*cutoff))) return std::nullopt;
      list.library.target_length += filter->length;
      if (!list.profiles.empty() && !may_pass(*filter, prepared, settings.filters.msv, row)) {
        continue;
      }
      list.profiles.emplace_back(library.profile()).insert = {};  // Half its memory, never scored.
      list.indices.push_back(list.library.targets);
    }
  } catch (const Error&) {
    return std::nullopt;
  }
  return list;
}

}  // namespace stripehmm::detail
