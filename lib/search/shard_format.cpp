// A shard's bytes: a line of text that names the format and its version, the fields below in order,
// and the CRC-32 of all that. Integers are 8 bytes and reals IEEE doubles, both little-endian. Text
// and lists follow their sizes, and an optional value follows a 1 or is a 0.
#include <fmt/core.h>
#include <zlib.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <type_traits>

#include "io/bytes.hpp"
#include "stripehmm/error.hpp"
#include "stripehmm/limits.hpp"
#include "stripehmm/search.hpp"

namespace stripehmm {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::string_view format_name = "stripehmm shard ";
constexpr std::string_view first_line = "stripehmm shard 1\n";

template <class T, class Struct>
constexpr bool is = std::is_same_v<std::remove_const_t<T>, Struct>;

// Hands the fields of `v` to `each`. Any change here needs a new version in `first_line`.
template <class T, class Each>
void fields(T& v, Each& each) {
  if constexpr (is<T, Shard>) {
    each(v.settings, v.profile_checksum, v.results);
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

std::uint64_t checksum(std::string_view bytes) {
  return crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

struct Writer {
  std::string bytes{first_line};

  template <class... T>
  void operator()(const T&... values) {
    (put(values), ...);
  }

  void put(std::uint64_t value) {
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
  }
  void put(double value) { put(std::bit_cast<std::uint64_t>(value)); }
  void put(const std::string& text) {
    put(text.size());
    bytes += text;
  }
  template <class T>
  void put(const std::optional<T>& value) {
    put(value.has_value());
    if (value) put(*value);
  }
  template <class T>
  void put(const std::vector<T>& values) {
    put(values.size());
    for (const T& value : values) put(value);
  }
  template <class T>
  void put(const T& value) {
    if constexpr (std::is_class_v<T>) {
      fields(value, *this);
    } else {
      put(static_cast<std::uint64_t>(value));
    }
  }
};

struct Reader {
  std::string_view bytes;

  template <class... T>
  void operator()(T&... values) {
    (get(values), ...);
  }

  std::string_view take(std::uint64_t size) {
    if (size > bytes.size()) throw detail::DamagedInput{"it ends too soon"};
    const std::string_view taken = bytes.substr(0, size);
    bytes.remove_prefix(size);
    return taken;
  }
  std::uint64_t word() {
    std::uint64_t value = 0;
    std::memcpy(&value, take(sizeof value).data(), sizeof value);
    return value;
  }

  void get(double& value) { value = std::bit_cast<double>(word()); }
  void get(std::string& text) { text = take(word()); }
  template <class T>
  void get(std::optional<T>& value) {
    if (word() != 0) get(value.emplace());
  }
  // A list grows as its items are read, so a false size allocates nothing.
  template <class T>
  void get(std::vector<T>& values) {
    for (std::uint64_t left = word(); left > 0; --left) get(values.emplace_back());
  }
  template <class T>
  void get(T& value) {
    if constexpr (std::is_class_v<T>) {
      fields(value, *this);
    } else {
      value = static_cast<T>(word());
    }
  }
};

// Stops at once if the start is not that of a shard of this version.
std::string read_all(const Source& source) {
  const auto input = detail::open_bytes(source);
  std::string bytes;
  std::vector<char> buffer(std::size_t{1} << 16);
  while (const std::size_t size = input->read(buffer)) {
    bytes.append(buffer.data(), size);
    if (bytes.size() >= first_line.size() && !bytes.starts_with(first_line)) break;
  }
  if (bytes.starts_with(first_line)) return bytes;
  throw Error(fmt::format("{}: {}", source.name(),
                          bytes.starts_with(format_name)
                              ? "the shard was written by another version of stripehmm"
                              : "not a shard, which `stripehmm search --shard` writes"));
}

// What the reports rely on.
bool is_sound(const Hit& hit, std::size_t profile_length) {
  return !hit.domains.empty() && std::ranges::all_of(hit.domains, [&](const DomainHit& domain) {
    const AlignmentText& text = domain.alignment;
    const auto fits = [&](const std::string& row) { return row.size() == text.profile.size(); };
    const auto fits_or_absent = [&](const std::string& row) { return row.empty() || fits(row); };
    return fits(text.agreement) && fits(text.sequence) && fits(text.posterior) &&
           fits_or_absent(text.structure) && fits_or_absent(text.reference) &&
           fits_or_absent(text.mask) && domain.nodes.first >= 1 &&
           domain.nodes.first <= domain.nodes.last && domain.nodes.last <= profile_length;
  });
}

}  // namespace

std::string serialise(const Shard& shard) {
  Writer writer;
  writer(shard);
  writer(checksum(writer.bytes));
  return std::move(writer.bytes);
}

Shard read_shard(const Source& source) {
  try {
    const std::string bytes = read_all(source);
    const std::string_view body = std::string_view(bytes).substr(0, bytes.size() - 8);
    if (Reader{std::string_view(bytes).substr(body.size())}.word() != checksum(body)) {
      throw detail::DamagedInput{"its checksum is wrong, so it may be cut short"};
    }
    Reader reader{body};
    reader.take(first_line.size());
    Shard shard;
    reader(shard);
    for (const QueryResult& result : shard.results) {
      if (result.query.length > max_profile_length)
        throw detail::DamagedInput{"a profile is too long"};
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
