// A shard's bytes. See io/binary.hpp.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "io/binary.hpp"
#include "io/bytes.hpp"
#include "stripehmm/error.hpp"
#include "stripehmm/limits.hpp"
#include "stripehmm/search.hpp"

namespace stripehmm {
namespace {

using detail::binary::is;

constexpr std::string_view format_name = "stripehmm shard ";

// Any change here needs a new version.
template <int version>
struct Layout {
  static std::string first_line() { return fmt::format("{}{}\n", format_name, version); }

  template <class T, class Each>
  static void fields(T& v, Each& each) {
    if constexpr (is<T, Shard>) {
      each(v.settings, v.profile_checksum, v.results, v.parts);
    } else if constexpr (is<T, FilePart>) {
      each(v.file_bytes, v.count, v.index);
      if constexpr (version >= 2) each(v.digest);
    } else if constexpr (is<T, SearchSettings>) {
      each(v.mode, v.filters, v.thresholds, v.null2, v.alignments, v.seed);
    } else if constexpr (is<T, ModeOptions>) {
      each(v.mode, v.hits, v.swentry, v.swexit, v.exit, v.ambiguity);
    } else if constexpr (is<T, FilterLimits>) {
      each(v.msv, v.viterbi, v.forward, v.bias);
    } else if constexpr (is<T, Thresholds>) {
      each(v.report, v.report_domain, v.include, v.include_domain, v.cutoff, v.search_space,
           v.domain_search_space);
    } else if constexpr (is<T, Threshold>) {
      each(v.evalue, v.bits);
    } else if constexpr (is<T, QueryResult>) {
      each(v.query, v.counts, v.hits);
    } else if constexpr (is<T, Record>) {
      each(v.name, v.accession, v.description, v.length);
    } else if constexpr (is<T, StageCounts>) {
      each(v.targets, v.target_length, v.msv, v.bias, v.viterbi, v.forward);
    } else if constexpr (is<T, Hit>) {
      each(v.target, v.index, v.bits, v.bias_bits, v.log_p, v.counts, v.domains, v.cutoff);
    } else if constexpr (is<T, DomainCounts>) {
      each(v.expected, v.regions, v.multi_domain_regions, v.envelopes, v.overlaps);
    } else if constexpr (is<T, Cutoff>) {
      each(v.sequence, v.domain);
    } else if constexpr (is<T, DomainHit>) {
      each(v.envelope, v.residues, v.nodes, v.bits, v.bias_bits, v.log_p, v.accuracy, v.alignment);
    } else if constexpr (is<T, Interval>) {
      each(v.first, v.last);
    } else {
      static_assert(is<T, AlignmentText>);
      each(v.profile, v.agreement, v.sequence, v.posterior, v.structure, v.reference, v.mask);
    }
  }
};

using Current = Layout<2>;

// Stops at once if the start is not that of a shard.
std::string read_all(const Source& source) {
  const auto input = detail::open_bytes(source);
  std::string bytes;
  std::vector<char> buffer(std::size_t{1} << 16);
  while (const std::size_t size = input->read(buffer)) {
    bytes.append(buffer.data(), size);
    if (bytes.size() >= format_name.size() && !bytes.starts_with(format_name)) break;
  }
  if (bytes.starts_with(format_name)) return bytes;
  throw Error(source.name() + ": not a shard, which `stripehmm search --shard` writes");
}

Shard unpack(const Source& source) {
  const std::string bytes = read_all(source);
  if (bytes.starts_with(Layout<1>::first_line())) {
    return detail::binary::unpack<Layout<1>, Shard>(Layout<1>::first_line(), bytes);
  }
  if (!bytes.starts_with(Current::first_line())) {
    throw Error(source.name() + ": the shard was written by another version of stripehmm");
  }
  return detail::binary::unpack<Current, Shard>(Current::first_line(), bytes);
}

// What sorting and the reports rely on.
bool is_sound(const Hit& hit, std::size_t profile_length) {
  if (hit.domains.empty() || std::isunordered(hit.bits, hit.log_p)) return false;
  return std::ranges::all_of(hit.domains, [&](const DomainHit& domain) {
    const AlignmentText& text = domain.alignment;
    const auto fits = [&](const std::string& row) { return row.size() == text.profile.size(); };
    const auto fits_or_absent = [&](const std::string& row) { return row.empty() || fits(row); };
    return !std::isunordered(domain.bits, domain.log_p) && fits(text.agreement) &&
           fits(text.sequence) && fits(text.posterior) && fits_or_absent(text.structure) &&
           fits_or_absent(text.reference) && fits_or_absent(text.mask) && domain.nodes.first >= 1 &&
           domain.nodes.first <= domain.nodes.last && domain.nodes.last <= profile_length;
  });
}

}  // namespace

std::string serialise(const Shard& shard) {
  return detail::binary::pack<Current>(Current::first_line(), shard);
}

Shard read_shard(const Source& source) {
  try {
    Shard shard = unpack(source);
    for (const QueryResult& result : shard.results) {
      if (result.query.length > max_profile_length) {
        throw detail::DamagedInput{"a profile is too long"};
      }
      for (const Hit& hit : result.hits) {
        if (!is_sound(hit, result.query.length)) throw detail::DamagedInput{"a hit is malformed"};
      }
    }
    return shard;
  } catch (const detail::DamagedInput& damage) {
    throw Error(fmt::format("{}: the shard is damaged: {}", source.name(), damage.cause));
  }
}

}  // namespace stripehmm
