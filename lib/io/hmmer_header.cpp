#include "io/hmmer_header.hpp"

#include <fmt/core.h>

#include <string>

#include "stripehmm/limits.hpp"

namespace stripehmm::detail {
namespace {

bool read_flag(Fields& fields) {
  const std::string_view word = fields.word("yes or no");
  if (equal_in_any_case(word, "yes")) return true;
  if (!equal_in_any_case(word, "no")) fields.fail("yes or no", word);
  return false;
}

Alphabet read_alphabet(Fields& fields) {
  const std::string_view word = fields.word("an alphabet");
  for (const Alphabet alphabet : {Alphabet::amino, Alphabet::dna, Alphabet::rna}) {
    if (equal_in_any_case(word, name(alphabet))) return alphabet;
  }
  if (!equal_in_any_case(word, "nucleic")) fields.fail("amino, DNA or RNA", word);
  return Alphabet::dna;
}

std::size_t read_length(Fields& fields, const Place& place) {
  const auto length = fields.number<std::uint64_t>("a number of nodes");
  if (length == 0 || length > max_profile_length) {
    place.fail(fmt::format("LENG is {}; the limits are 1 and {}", length, max_profile_length));
  }
  return length;
}

Cutoff read_cutoff(Fields& fields) {
  const auto first = fields.number<double>("a cutoff");
  const bool alone = fields.rest().empty() || fields.rest().starts_with(';');
  return {first, alone ? first : fields.number<double>("a cutoff")};
}

// HMMER3 numbers its commands, as "[1]".
std::string read_command(Fields& fields) {
  if (fields.rest().starts_with('[')) fields.word("a counter");
  return std::string(fields.rest());
}

// Returns whether the tag is one of these.
bool read_annotation(std::string_view tag, Fields& fields, Annotation& annotation) {
  std::string_view rest = fields.rest();
  if (tag == "ACC") {
    annotation.accession = take_word(rest);
  } else if (tag == "DESC") {
    annotation.description = replace_blanks(rest, ' ');
  } else if (tag == "DATE") {
    annotation.date = rest;
  } else if (tag == "COM") {
    annotation.commands.push_back(read_command(fields));
  } else if (tag == "NSEQ") {
    annotation.sequence_count = to_number<std::uint64_t>(take_word(rest));
  } else if (tag == "EFFN") {
    annotation.effective_sequence_count = to_number<double>(take_word(rest));
  } else if (tag == "GA") {
    annotation.gathering = read_cutoff(fields);
  } else if (tag == "TC") {
    annotation.trusted = read_cutoff(fields);
  } else if (tag == "NC") {
    annotation.noise = read_cutoff(fields);
  } else {
    return false;
  }
  return true;
}

bool* column_flag(std::string_view tag, HmmerHeader& header) {
  if (tag == "MAP") return &header.map;
  if (tag == "CONS") return &header.consensus;
  if (tag == "RF") return &header.reference;
  if (tag == "MM") return &header.mask;
  return tag == "CS" ? &header.structure : nullptr;
}

}  // namespace

void Fields::require_end() const {
  if (!rest().empty() && !rest().starts_with('#')) fail("the end of the line", rest());
}

void Fields::fail(std::string_view what, std::string_view found) const {
  lines_->place.fail(fmt::format("{}expected {}, found {}",
                                 lines_->ended_mid_line() ? "the file is truncated: " : "", what,
                                 found.empty() ? "the end of the line" : quoted(found)));
}

Fields next_fields(Lines& lines) {
  const std::string_view line = lines.next();
  if (line.empty()) lines.place.fail("the file is truncated: the profile has no closing \"//\"");
  return {line, lines};
}

HmmerHeader read_hmmer_header(Lines& lines, Profile& profile,
                              const std::function<void(std::string_view, Fields&)>& other_tag) {
  HmmerHeader header;
  bool has_alphabet = false;
  for (std::size_t count = 0;; ++count) {
    Fields fields = next_fields(lines);
    if (count == max_header_lines) {
      lines.place.fail(too_long("the header", max_header_lines, "lines"));
    }
    const std::string_view tag = fields.word("a tag");
    if (tag == "HMM") break;
    if (tag.starts_with("//") || tag == "COMPO" || tag == "m->m" || tag.starts_with("HMMER")) {
      lines.place.fail("the HMM line, which ends the header, is missing");
    } else if (tag == "NAME") {
      profile.name = lines.place.record = fields.word("a name");
    } else if (tag == "LENG") {
      header.length = read_length(fields, lines.place);
    } else if (tag == "ALPH") {
      profile.alphabet = read_alphabet(fields);
      has_alphabet = true;
    } else if (bool* flag = column_flag(tag, header)) {
      *flag = read_flag(fields);
    } else if (!read_annotation(tag, fields, profile.annotation)) {
      other_tag(tag, fields);
    }
  }
  if (profile.name.empty()) lines.place.fail("the header has no NAME line");
  if (header.length == 0) lines.place.fail("the header has no LENG line");
  if (!has_alphabet) lines.place.fail("the header has no ALPH line");
  next_fields(lines);  // The transitions' caption.
  return header;
}

Fields start_node(Lines& lines, std::size_t k, std::size_t length) {
  Fields fields = next_fields(lines);
  const std::string_view number = fields.word("a node");
  if (to_number<std::size_t>(number) != k) {
    fields.fail(fmt::format("node {} of the {} that LENG gives", k, length), number);
  }
  return fields;
}

void read_terminator(Lines& lines, std::size_t length) {
  Fields fields = next_fields(lines);
  const std::string_view word = fields.word("\"//\"");
  if (word != "//") {
    fields.fail(fmt::format("\"//\" after the {} nodes that LENG gives", length), word);
  }
}

}  // namespace stripehmm::detail
