#include "io/fasta_range.hpp"

#include <algorithm>
#include <array>
#include <filesystem>
#include <string>
#include <string_view>

#include "io/text_stream.hpp"
#include "stripehmm/error.hpp"

namespace stripehmm {
namespace detail {
namespace {

// The first offset from `offset` on of a `>` that starts a line, else `size`.
std::uint64_t next_header(const Source& source, std::uint64_t offset, std::uint64_t size) {
  if (offset == 0 || offset >= size) return std::min(offset, size);
  const auto bytes = open_range(source, {--offset, size});
  std::array<char, 16384> chunk{};
  bool line_start = false;
  while (const std::size_t count = bytes->read(chunk)) {
    for (const char symbol : std::string_view(chunk.data(), count)) {
      if (line_start && symbol == '>') return offset;
      line_start = symbol == '\n' || symbol == '\r';
      ++offset;
    }
  }
  return size;
}

}  // namespace

ByteRange align_to_records(const Source& source, ByteRange range) {
  std::error_code error;
  const std::uint64_t size = std::filesystem::file_size(source.path(), error);
  if (error && !source.text() && !source.is_standard_input()) {
    throw Error(source.name() + ": cannot read by byte range: " + error.message());
  }
  if (!can_read_by_range(source)) {
    throw Error(source.name() + ": only a plain FASTA file can be read by byte range");
  }
  return {next_header(source, range.begin, size), next_header(source, range.end, size)};
}

}  // namespace detail

bool can_read_by_range(const Source& source) {
  if (source.text() || source.is_standard_input()) return false;
  std::error_code error;
  const std::uint64_t size = std::filesystem::file_size(source.path(), error);
  if (error) return false;
  // A zero byte among the first four means UTF-16, and 0x1f gzip.
  std::array<char, 4> magic{'>', '>', '>', '>'};
  detail::open_range(source, {0, size})->read(magic);
  if (magic[0] == '\x1f' || std::ranges::count(magic, '\0') > 0) return false;
  detail::TextStream start(detail::open_range(source, {0, size}), source.name());
  return !start.skip_filler(";#") || start.text().starts_with('>');
}

}  // namespace stripehmm
