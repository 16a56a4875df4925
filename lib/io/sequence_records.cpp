#include "io/sequence_records.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <utility>

#include "io/text.hpp"
#include "stripehmm/limits.hpp"

namespace stripehmm::detail {
namespace {

// Beside the codes, what a byte of a sequence can be.
constexpr Code dropped = no_code - 1;
constexpr Code line_end = no_code - 2;

std::array<Code, 256> byte_table(Alphabet alphabet, Dots dots) {
  std::array<Code, 256> table = code_table(alphabet);
  for (const unsigned char symbol : std::string_view("-_~ \t\v\f\x1a")) table[symbol] = dropped;
  table['\n'] = line_end;
  if (dots != Dots::final_stop) table['.'] = dots == Dots::gap ? dropped : stop_code(alphabet);
  return table;
}

std::string_view skip_blanks_and_marks(std::string_view text) {
  while ((text = trim_front(text)).starts_with(byte_order_mark)) {
    text.remove_prefix(byte_order_mark.size());
  }
  return text;
}

class Parser {
 public:
  explicit Parser(const RawRecords& records)
      : records_(records),
        table_(byte_table(records.alphabet, records.dots)),
        rest_(records.text.get(), records.size),
        fasta_(records.fasta),
        place_{records.file, records.first_line, "sequence"} {}

  SequenceBatch parse() && {
    while (!rest_.empty()) fasta_ ? parse_fasta() : parse_fastq();
    return std::move(batch_);
  }

 private:
  void parse_fasta() {
    rest_.remove_prefix(1);
    const std::string_view header = take_line(rest_);
    add_record(header, rest_);
  }

  void parse_fastq() {
    FastqRecord record = scan_fastq(rest_);
    const std::uint64_t last_line = place_.line + count_line_ends(rest_.substr(0, record.size));
    if (record.fault != nullptr) {
      Place{place_.file, last_line, place_.kind, take_word(record.header)}.fail(record.fault);
    }
    rest_.remove_prefix(record.size);
    add_record(record.header, record.residues);
    place_.line = last_line;
  }

  // Takes the record's residues off `body`.
  void add_record(std::string_view header, std::string_view& body) {
    fault_.clear();
    const std::size_t line_length = header.size();
    place_.record = take_word(header);
    if (line_length > max_line_length) {
      place_.fail(too_long("the line", max_line_length, "bytes"));
    }
    if (place_.record.empty()) reject("the record has no name");
    header = trim(header);
    std::replace_if(writable(header), writable(header) + header.size(), is_blank, ' ');
    ++place_.line;
    const Residues residues = encode(body);
    if (residues.size() > max_sequence_length) {
      place_.fail(too_long("it", max_sequence_length, "residues"));
    }
    if (!fault_.empty()) return batch_.skipped.push_back(fault_);
    batch_.names.push_back(place_.record);
    batch_.descriptions.push_back(header);
    batch_.residues.push_back(residues);
  }

  // Codes never overtake the text that they come from.
  Residues encode(std::string_view& body) {
    Code* const first = reinterpret_cast<Code*>(writable(body));
    Code* out = first;
    const char* line = body.data();
    const Code* line_out = out;  // While `out` is here, the line's text is whole.
    while (!body.empty()) {
      const char* in = body.data();
      const char* const end = in + body.size();
      Code code = 0;
      for (; in != end; ++in) {
        code = table_[static_cast<unsigned char>(*in)];
        if (code >= line_end) break;
        *out++ = code;
      }
      body = {in, end};
      // A `>` in mid-line is where `cat` has joined a file that had no final line end.
      if (in == end || (*in == '>' && fasta_)) break;
      if (code == line_end) {
        ++place_.line;
        line = in + 1;
        line_out = out;
      }
      if (code != no_code) {
        body.remove_prefix(1);
      } else if (out == line_out && starts_comment({line, in}, *in)) {
        body.remove_prefix(std::min(body.find('\n'), body.size()));
      } else if (take_odd_text(body, in - line)) {
        *out++ = stop_code(records_.alphabet);
      }
    }
    return {first, out};
  }

  bool starts_comment(std::string_view before, char symbol) const {
    return fasta_ && (symbol == ';' || symbol == '#') && skip_blanks_and_marks(before).empty();
  }

  // Takes off `body` what is neither residue, gap nor space. Returns whether it is a stop.
  bool take_odd_text(std::string_view& body, std::ptrdiff_t column) {
    for (const std::string_view space : {byte_order_mark, std::string_view("\xc2\xa0")}) {
      if (!body.starts_with(space)) continue;
      body.remove_prefix(space.size());
      return false;
    }
    const char symbol = body.front();
    body.remove_prefix(1);
    if (symbol == '.') {
      const std::string_view after = skip_blanks_and_marks(body);
      if (after.empty() || after.front() == '>') return true;
    }
    if (fault_.empty()) reject(describe(symbol, column + 1));
    return false;
  }

  std::string describe(char symbol, std::ptrdiff_t column) const {
    const std::string what = fmt::format("{} in column {}", quoted({&symbol, 1}), column);
    if (symbol == '.') {
      return what + " could be a gap or a stop codon; say which with --dots gap or --dots stop";
    }
    const bool amino = code_table(Alphabet::amino)[static_cast<unsigned char>(symbol)] != no_code;
    return fmt::format("{} is not in the {} alphabet{}", what, name(records_.alphabet),
                       amino ? "; is this a protein?" : "");
  }

  void reject(std::string_view cause) {
    if (!records_.skip_bad) place_.fail(fmt::format("{} (--skip-bad skips such records)", cause));
    fault_ = place_.message(cause);
  }

  char* writable(std::string_view part) const {
    return records_.text.get() + (part.data() - records_.text.get());
  }

  const RawRecords& records_;
  const std::array<Code, 256> table_;
  std::string_view rest_;
  const bool fasta_;
  Place place_;
  std::string fault_;  // The first of this record.
  SequenceBatch batch_;
};

}  // namespace

SequenceBatch parse_records(RawRecords records) {
  SequenceBatch batch = Parser(records).parse();
  batch.storage = std::shared_ptr<char>(std::move(records.text));
  return batch;
}

FastqRecord scan_fastq(std::string_view text) {
  FastqRecord record;
  std::string_view rest = text;
  const auto end_at = [&](std::string_view here, const char* fault) {
    record.size = here.data() - text.data();
    record.fault = fault;
    return record;
  };
  if (!rest.starts_with('@')) return end_at(rest, "a FASTQ record must start with \"@\"");
  record.header = take_line(rest).substr(1);

  const char* const first_residue = rest.data();
  std::size_t length = 0;
  while (!trim_front(rest.substr(0, 80)).starts_with('+')) {
    if (rest.empty()) return end_at(rest, "the file is truncated before the \"+\" line");
    if (rest.front() == '@') return end_at(rest, "the \"+\" line is missing");
    length += trim(take_line(rest)).size();
  }
  record.residues = {first_residue, rest.data()};
  while (trim(take_line(rest)).empty()) continue;

  while (length > 0) {
    if (rest.empty()) return end_at(rest, "the file is truncated: qualities are missing");
    const std::string_view line = trim(take_line(rest));
    if (line.size() > length) {
      // Either the next record follows with no line end, or this one is wrong.
      rest = skip_blanks_and_marks(text.substr(line.data() + length - text.data()));
      if (!is_blank(line[length - 1]) && (rest.empty() || rest.front() == '@')) break;
      return end_at(line, "the numbers of qualities and residues differ");
    }
    length -= line.size();
  }
  return end_at(skip_blanks_and_marks(rest), nullptr);
}

}  // namespace stripehmm::detail
