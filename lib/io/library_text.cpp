#include "io/library_text.hpp"

#include <limits>

#include "io/hmmer_header.hpp"
#include "stripehmm/limits.hpp"

namespace stripehmm::detail {
namespace {

constexpr std::size_t npos = std::string_view::npos;
constexpr std::string_view terminator = "//";
constexpr std::size_t first_look = 2048;  // In bytes: enough for a usual heading and a node.

void require(bool holds) {
  if (!holds) throw Error("the text is not laid out as HMMER3 writes it");
}

// The place after `count` more line ends, or npos.
std::size_t after_lines(std::string_view text, std::size_t from, int count) {
  for (; count > 0 && from != npos; --count) {
    from = text.find('\n', from);
    if (from != npos) ++from;
  }
  return from;
}

// The K values that follow a line's first word.
std::vector<double> read_nats(std::string_view line, Alphabet alphabet) {
  std::vector<double> values(letter_count(alphabet));
  take_word(line);
  for (double& value : values) {
    value = to_number<double>(take_word(line)).value_or(std::numeric_limits<double>::infinity());
  }
  return values;
}

}  // namespace

// It ends with two captions, COMPO, node 0 and node 1 at the least, or is all that is left.
std::string_view LibraryText::through_first_node() {
  for (std::size_t size = first_look;; size *= 2) {
    require(size <= max_line_length);
    const std::string_view text = file_.view(start_, size);
    if (text.size() < size || after_lines(text, text.find("\nHMM "), 9) != npos) return text;
  }
}

std::optional<ProfileHeading> LibraryText::next() {
  start_ = end_;
  const std::string_view text = through_first_node();
  if (trim_front(text).empty()) return std::nullopt;
  Lines lines(text, "");
  require(lines.next().starts_with("HMMER3/"));

  ProfileHeading heading;
  const auto read_msv = [&](std::string_view tag, Fields& fields) {
    if (tag != "STATS" || fields.word("") != "LOCAL" || fields.word("") != "MSV") return;
    heading.msv = {fields.number<double>(""), fields.number<double>("")};
  };
  heading.length = read_hmmer_header(lines, heading.profile, read_msv).length;
  if (const std::string_view line = lines.next(); line.starts_with("COMPO")) {
    heading.composition_nats = read_nats(line, heading.profile.alphabet);
    lines.next();
  }
  const std::string_view node_0 = next_fields(lines).rest();
  const std::size_t node_1 =
      after_lines(text, static_cast<std::size_t>(node_0.data() - text.data()), 1);
  const std::size_t node_2 = after_lines(text, node_1, 3);
  require(node_2 != npos);
  heading.first_match_nats = read_nats(lines.next(), heading.profile.alphabet);

  end_ = start_ + node_1 + heading.length * (node_2 - node_1);
  require(end_ - start_ <= max_profile_bytes);
  require(file_.view(end_, first_look).starts_with(terminator));
  end_ += terminator.size();
  return heading;
}

Profile LibraryText::profile() {
  Lines lines(file_.view(start_, end_ - start_), "");
  const std::string_view version = lines.next().substr(0, 8);
  require(version >= "HMMER3/a" && version <= "HMMER3/f");
  return read_hmmer3(lines, version.back());
}

}  // namespace stripehmm::detail
