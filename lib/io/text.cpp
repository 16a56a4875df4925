#include "io/text.hpp"

#include <fmt/core.h>

#include <initializer_list>
#include <utility>

#include "stripehmm/error.hpp"
#include "stripehmm/limits.hpp"

namespace stripehmm::detail {
namespace {

std::string describe(std::string_view text,
                     std::initializer_list<std::pair<std::string_view, std::string_view>> formats) {
  for (const auto& [magic, description] : formats) {
    if (text.starts_with(magic)) return fmt::format(". This looks like {}", description);
  }
  return {};
}

}  // namespace

bool equal_in_any_case(std::string_view a, std::string_view b) {
  const auto lower = [](char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; };
  return std::ranges::equal(a, b, {}, lower, lower);
}

std::uint64_t count_line_ends(std::string_view text) {
  return count_bytes(text, [](char symbol) { return symbol == '\n'; });
}

std::string replace_blanks(std::string_view text, char filler) {
  std::string result(text);
  std::replace_if(result.begin(), result.end(), is_blank, filler);
  return result;
}

std::string tsv_field(std::string_view text) {
  std::string field = replace_blanks(text, ' ');
  if (!needs_quotes(field)) return field;
  std::string escaped(1, '"');
  for (const char symbol : field) escaped.append(symbol == '"' ? 2 : 1, symbol);
  return escaped += '"';
}

std::string quoted(std::string_view text) {
  constexpr std::size_t longest = 120;
  return fmt::format("{:?}{}", text.substr(0, longest), text.size() > longest ? "..." : "");
}

std::string too_long(std::string_view what, std::size_t limit, std::string_view units) {
  return fmt::format("{} is longer than the limit of {} {}", what, limit, units);
}

std::string describe_format(std::string_view text) {
  return describe(text, {{">", "FASTA; are the files in the right order?"},
                         {"@", "FASTQ; are the files in the right order?"},
                         {"HMMER", "a profile; are the files in the right order?"},
                         {"[", "a profile; are the files in the right order?"},
                         {"{\\rtf", "rich text; save it as plain text"},
                         {"LOCUS ", "GenBank; convert it to FASTA"},
                         {"<", "a web page or XML"}}) +
         describe_binary(text);
}

std::string describe_binary(std::string_view text) {
  return describe(text, {{"BZh", "bzip2; unpack it, or pipe it in"},
                         {"\xfd\x37zXZ", "xz; unpack it, or pipe it in"},
                         {"\x28\xb5\x2f\xfd", "zstd; unpack it, or pipe it in"},
                         {"PK\x03\x04", "a zip archive or an office document"},
                         {"\xba\xed\xed\xe8",
                          "a pressed HMMER file; give the text file that it was made from"}});
}

std::string Place::message(std::string_view cause) const {
  if (record.empty()) return fmt::format("{}: line {}: {}", file, line, cause);
  return fmt::format("{}: line {}: {} {}: {}", file, line, kind, quoted(record), cause);
}

void Place::fail(std::string_view cause) const { throw Error(message(cause)); }

std::string_view Lines::next() {
  while (!text_.empty()) {
    const std::size_t before = text_.size();
    std::string_view line = take_line(text_);
    mid_line_ = line.size() == before;
    ++place.line;
    if (line.size() > max_line_length) {
      place.fail(too_long("the line", max_line_length, "bytes"));
    }
    line = trim(line);
    if (!line.empty() && line.front() != '#') return line;
  }
  return {};
}

}  // namespace stripehmm::detail
