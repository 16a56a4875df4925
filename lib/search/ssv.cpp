// The SSV filter's packing. Profiles lie end to end along the lanes, each in whole lanes of Q
// nodes, and the lanes are cut into strips of one row of registers. A diagonal runs on from one
// strip into the next, and two cells of the lowest score end it after each profile.
#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "search/filter_memory.hpp"
#include "search/quantise.hpp"
#include "stripehmm/error.hpp"
#include "stripehmm/filters.hpp"

namespace stripehmm {
namespace detail {

struct SsvTables {
  struct Entry {
    ByteScale scale;
    /// The threshold is out of reach for a segment that scores up to this plus the move cost. If
    /// that is negative every target is a candidate, and the profile has no lanes.
    int limit = 0;
    std::size_t first_lane = 0, lanes = 0;
  };

  const simd::FilterKernels* kernels = nullptr;
  Alphabet alphabet = Alphabet::amino;
  std::vector<Entry> entries;
  std::size_t vectors = 0, strips = 0;  ///< Q, and how many rows of Q vectors there are.
  int exact_below = 0;                  ///< From this score on, the kernel's may be wrong.
  AlignedVector<std::int8_t> scores;    ///< [strip][code][Q][V]
  AlignedVector<std::int8_t> limits;    ///< [strip][V]
};

}  // namespace detail

namespace {

using detail::ByteScale;
using detail::SsvTables;

constexpr std::size_t separator_cells = 2;

// The highest score, less the move cost, of a segment that does not lift J above N or overflow.
int highest_lone_segment(const ByteScale& scale) {
  return scale.entry_cost + std::min(simd::msv_exit_cost, 254 - scale.offset - simd::msv_base);
}

// With W the segment's score, a lone segment has (W - entry - exit - 2 move) / S - 3 nats. The null
// score is one more move cost away from a constant, so a bound on W - move serves every length.
int segment_limit(const ByteScale& scale, double min_bits) {
  // The least of (null_nats(L) + ln((L + 3) / 3)), which it nears as L grows.
  const double least_null = -1 - std::log(3.0);
  constexpr double move_rounding = 0.5;
  const double needed =
      (min_bits * std::numbers::ln2 + detail::free_loops_nats + least_null) * ByteScale::per_nat -
      move_rounding + scale.entry_cost + simd::msv_exit_cost;
  if (!(needed > 0)) return -1;
  return static_cast<int>(std::min<double>(std::ceil(needed) - 1, highest_lone_segment(scale)));
}

// Picks the Q that does the least work, counting a strip's own steps as two vectors.
void lay_out(SsvTables& tables, std::span<const Profile> profiles) {
  const std::size_t V = tables.kernels->vector_bytes;
  const auto place = [&](std::size_t Q) {
    std::size_t lanes = 0;
    for (std::size_t n = 0; n < profiles.size(); ++n) {
      SsvTables::Entry& entry = tables.entries[n];
      entry.first_lane = lanes;
      entry.lanes = entry.limit < 0 ? 0 : (profiles[n].length() + separator_cells + Q - 1) / Q;
      lanes += entry.lanes;
    }
    tables.vectors = Q;
    tables.strips = (lanes + V - 1) / V;
    return tables.strips * (Q + 2);
  };
  std::size_t best = 1;
  for (std::size_t Q = 2; Q <= tables.kernels->max_ssv_vectors; ++Q) {
    if (place(Q) < place(best)) best = Q;
  }
  place(best);
}

void fill_lanes(SsvTables& tables, const SsvTables::Entry& entry, const Grid<std::int16_t>& match) {
  const std::size_t V = tables.kernels->vector_bytes, Q = tables.vectors, codes = match.columns();
  for (std::size_t lane = entry.first_lane, k = 1; lane < entry.first_lane + entry.lanes; ++lane) {
    tables.limits[lane] = static_cast<std::int8_t>(entry.limit + simd::ssv_zero);
    std::int8_t* const first = &tables.scores[lane / V * codes * Q * V + lane % V];
    for (std::size_t q = 0; q < Q && k < match.rows(); ++q, ++k) {
      for (std::size_t code = 0; code < codes; ++code) {
        first[(code * Q + q) * V] =
            static_cast<std::int8_t>(std::max<int>(match[k][code], simd::ssv_zero));
      }
    }
  }
}

// A target, and the best segment of a profile on it.
struct Segment {
  std::uint32_t target;
  int score;
};

// Adds what one strip found to the segments of each profile that has lanes in it.
void collect(const SsvTables& tables, const simd::SsvStrip& strip, std::size_t first_lane,
             std::size_t found, std::vector<std::vector<Segment>>& segments) {
  const std::size_t V = tables.kernels->vector_bytes;
  for (std::size_t n = 0; n < tables.entries.size(); ++n) {
    const SsvTables::Entry& entry = tables.entries[n];
    const std::size_t from = std::max(entry.first_lane, first_lane);
    const std::size_t to = std::min(entry.first_lane + entry.lanes, first_lane + V);
    for (std::size_t f = 0; from < to && f < found; ++f) {
      const std::span lanes(strip.best + f * V + from - first_lane, to - from);
      const int score = std::ranges::max(lanes);
      const int limit = entry.limit + strip.targets[strip.found[f]].move_cost;
      if (score > limit || score >= tables.exact_below) {
        segments[n].push_back({strip.found[f], score});
      }
    }
  }
}

std::vector<std::vector<Segment>> find_segments(const SsvTables& tables, std::size_t residues,
                                                detail::FilterScratch& scratch) {
  const std::size_t V = tables.kernels->vector_bytes;
  const std::size_t strip_size = code_count(tables.alphabet) * tables.vectors * V;
  std::vector<std::vector<Segment>> segments(tables.entries.size());
  const std::size_t carry_step = tables.strips > 1 ? 1 : 0;
  scratch.carry_in.assign(carry_step * residues + V, simd::ssv_zero);
  scratch.carry_out.resize(scratch.carry_in.size());
  scratch.found.resize(scratch.targets.size());
  scratch.bytes.resize(scratch.targets.size() * V);
  for (std::size_t s = 0; s < tables.strips; ++s) {
    const simd::SsvStrip strip{
        .vectors = tables.vectors,
        .scores = &tables.scores[s * strip_size],
        .limits = &tables.limits[s * V],
        .ceiling = static_cast<std::int8_t>(tables.exact_below - 1 + simd::ssv_zero),
        .targets = scratch.targets.data(),
        .target_count = scratch.targets.size(),
        .carry_in = &scratch.carry_in.back(),
        .carry_out = &scratch.carry_out.back(),
        .carry_step = carry_step,
        .found = scratch.found.data(),
        .best = scratch.bytes.data()};
    collect(tables, strip, s * V, tables.kernels->ssv(strip), segments);
    scratch.carry_in.swap(scratch.carry_out);
  }
  return segments;
}

std::optional<double> settled_nats(const SsvTables& tables, const ByteScale& scale, int score,
                                   int move_cost) {
  if (score >= tables.exact_below || score - move_cost > highest_lone_segment(scale)) return {};
  return scale.nats(simd::msv_base - move_cost - scale.entry_cost + score, move_cost);
}

}  // namespace

SsvFilter::SsvFilter(std::span<const Profile> profiles, std::span<const double> min_bits, Isa isa) {
  if (profiles.size() != min_bits.size()) throw Error("SSV needs one threshold for each profile");
  auto tables = std::make_shared<SsvTables>();
  tables->kernels = &detail::filter_kernels(isa);
  if (!profiles.empty()) tables->alphabet = profiles.front().alphabet;
  tables->exact_below = 128;
  std::vector<detail::ByteScores> bytes;
  for (std::size_t n = 0; n < profiles.size(); ++n) {
    if (code_count(profiles[n].alphabet) != code_count(tables->alphabet)) {
      throw Error("profiles " + profiles.front().name + " and " + profiles[n].name +
                  " have different alphabets");
    }
    const ByteScale& scale = bytes.emplace_back(detail::LocalScores(profiles[n])).scale;
    tables->entries.push_back({.scale = scale, .limit = segment_limit(scale, min_bits[n])});
    tables->exact_below = std::min(tables->exact_below, 128 - scale.offset);
  }
  lay_out(*tables, profiles);
  const std::size_t lanes = tables->strips * tables->kernels->vector_bytes;
  tables->scores.assign(lanes * tables->vectors * code_count(tables->alphabet), simd::ssv_zero);
  tables->limits.assign(lanes, 0);
  for (std::size_t n = 0; n < profiles.size(); ++n) {
    fill_lanes(*tables, tables->entries[n], bytes[n].match);
  }
  tables_ = std::move(tables);
}

std::vector<SsvCandidate> SsvFilter::run(std::span<const Residues> sequences,
                                         FilterWorkspace& workspace) const {
  const SsvTables& tables = *tables_;
  std::vector<simd::SsvTarget>& targets = workspace.scratch().targets;
  targets.clear();
  std::size_t residues = 0;
  for (const Residues sequence : sequences) {
    validate(tables.alphabet, sequence);
    residues += sequence.size();
    targets.push_back({sequence.data(), sequence.size(),
                       static_cast<std::uint8_t>(ByteScale::move_cost(sequence.size()))});
  }
  std::vector<std::vector<Segment>> segments = find_segments(tables, residues, workspace.scratch());

  std::vector<SsvCandidate> candidates;
  for (std::size_t n = 0; n < tables.entries.size(); ++n) {
    const SsvTables::Entry& entry = tables.entries[n];
    for (std::size_t target = 0; entry.limit < 0 && target < targets.size(); ++target) {
      if (targets[target].length > 0) candidates.push_back({n, target});
    }
    // A profile that lies in several strips may have a segment from each. The best comes first.
    std::ranges::sort(segments[n], {}, [](Segment s) { return std::pair(s.target, -s.score); });
    const auto same_target = [](Segment a, Segment b) { return a.target == b.target; };
    segments[n].erase(std::unique(segments[n].begin(), segments[n].end(), same_target),
                      segments[n].end());
    for (const auto [target, score] : segments[n]) {
      candidates.push_back(
          {n, target, settled_nats(tables, entry.scale, score, targets[target].move_cost)});
    }
  }
  return candidates;
}

}  // namespace stripehmm
