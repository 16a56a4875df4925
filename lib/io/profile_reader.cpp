#include "stripehmm/profile_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "io/bracket_profile.hpp"
#include "io/hmmer_header.hpp"
#include "io/text.hpp"
#include "io/text_stream.hpp"
#include "stripehmm/error.hpp"
#include "stripehmm/limits.hpp"
#include "support/pipeline.hpp"

namespace stripehmm {
namespace detail {
namespace {

constexpr std::size_t npos = std::string_view::npos;

std::string name_profile(std::string_view text) {
  while (!text.empty()) {
    std::string_view line = take_line(text);
    if (take_word(line) == "NAME") return "profile " + quoted(take_word(line));
  }
  return {};
}

void require_within_limit(const TextStream& stream, std::size_t size) {
  if (size <= max_profile_bytes) return;
  stream.fail(size, too_long("it", max_profile_bytes, "bytes"));
}

// Up to the `//` that starts a line. The rest of that line may be the next profile, after `cat`.
std::size_t hmmer_size(TextStream& stream) {
  std::size_t from = 1;
  do {
    const std::string_view text = stream.text();
    for (std::size_t at = from; (at = text.find("//", at)) != npos; ++at) {
      if (text[text.find_last_not_of(" \t", at - 1)] == '\n') return at + 2;
    }
    from = text.size() - 1;
    require_within_limit(stream, from);
  } while (stream.fill());
  return stream.text().size();
}

// Up to the next line that is not a node's, a comment or blank.
std::size_t bracket_size(TextStream& stream) {
  std::size_t size = stream.line_at(0).size();
  while (stream.fill_to(size + 2)) {
    require_within_limit(stream, size);
    const std::size_t start = size + 1;
    const std::string_view line = stream.line_at(start);
    const std::string_view content = line.substr(0, line.find('#'));
    const std::size_t next = std::min(content.find("HMMER"), content.find("->"));
    if (next != npos) {
      const std::size_t node_end = content.rfind(']', next);  // After `cat` with no line end.
      return node_end == npos ? start : start + node_end + 1;
    }
    if (trim(content) == byte_order_mark) return start;
    size = start + line.size();
  }
  return stream.text().size();
}

[[noreturn]] void refuse_format(const Place& place, std::string_view text) {
  const std::string hint = text.starts_with("HMMER") ? "" : describe_format(text);
  place.fail(fmt::format(
      "expected a profile (HMMER3/a to HMMER3/f, HMMER2.0 or the bracket format), found {}{}",
      quoted(take_line(text).substr(0, 30)), hint));
}

}  // namespace
}  // namespace detail

Profile ProfileBlock::parse() const {
  detail::Lines lines(text, file, first_line);
  const std::string_view first = lines.next();
  if (first.starts_with('[')) return detail::read_bracket(first, lines);
  std::string_view rest = first;
  const std::string_view version = detail::take_word(rest);
  if (version == "HMMER2.0") return detail::read_hmmer2(lines);
  if (version.size() != 8 || version < "HMMER3/a" || version > "HMMER3/f") {
    detail::refuse_format(lines.place, first);
  }
  return detail::read_hmmer3(lines, version.back());
}

ProfileReader::ProfileReader(const Source& source)
    : stream_(std::make_unique<detail::TextStream>(source, detail::name_profile)) {}
ProfileReader::ProfileReader(ProfileReader&&) noexcept = default;
ProfileReader& ProfileReader::operator=(ProfileReader&&) noexcept = default;
ProfileReader::~ProfileReader() = default;

std::optional<ProfileBlock> ProfileReader::next_block() {
  detail::TextStream& stream = *stream_;
  if (!stream.skip_filler("#")) {
    if (!started_) stream.fail(0, "the file has no profile");
    return std::nullopt;
  }
  started_ = true;
  stream.fill_to(32);
  const bool bracket = stream.text().starts_with('[');
  if (!bracket && !stream.text().starts_with("HMMER")) {
    detail::refuse_format({stream.file(), stream.line()}, stream.text());
  }
  const std::size_t size = bracket ? detail::bracket_size(stream) : detail::hmmer_size(stream);
  ProfileBlock block{std::string(stream.text().substr(0, size)), stream.file(), stream.line()};
  if (!bracket && block.text.ends_with("//")) block.text += '\n';
  stream.skip(size);
  return block;
}

std::optional<Profile> ProfileReader::next() {
  const std::optional<ProfileBlock> block = next_block();
  if (!block) return std::nullopt;
  return block->parse();
}

std::vector<Profile> read_profiles(const Source& source, std::size_t threads) {
  ProfileReader reader(source);
  std::vector<Profile> profiles;
  detail::run_in_order(
      threads, [&] { return reader.next_block(); },
      [](const ProfileBlock& block, std::size_t /*worker*/) { return block.parse(); },
      [&](Profile& profile) { profiles.push_back(std::move(profile)); });
  return profiles;
}

Profile read_profile(const Source& source) {
  ProfileReader reader(source);
  Profile profile = reader.next().value_or(Profile{});
  if (const std::optional<ProfileBlock> second = reader.next_block()) {
    detail::Place{second->file, second->first_line}.fail(
        "a second profile starts here, but the file must have only one");
  }
  return profile;
}

}  // namespace stripehmm
