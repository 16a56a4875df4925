#include <fmt/core.h>

#include <algorithm>

#include "align/layout.hpp"
#include "align/stockholm.hpp"
#include "align/symbols.hpp"
#include "io/text.hpp"
#include "stripehmm/alignment.hpp"
#include "stripehmm/error.hpp"

namespace stripehmm {
namespace {

using align::Layout;
using align::lower_case;
using align::posterior_symbol;
using align::TextRow;

constexpr std::size_t fasta_line_width = 60, stockholm_block_width = 200;

void require_fit(const AlignedRow& row, std::size_t length) {
  std::uint32_t matches = 0, inserts = 0, deletions = 0;
  for (const char step : row.steps) {
    matches += step == 'M';
    inserts += step == 'I';
    deletions += step == 'D';
  }
  const std::size_t L = row.sequence.residues.size();
  if (matches + inserts != L || matches + deletions != length ||
      L + deletions != row.steps.size() || (!row.posterior.empty() && row.posterior.size() != L)) {
    throw Error(fmt::format("the row of {} does not fit its {} residues and {} match columns",
                            detail::quoted(row.sequence.name), L, length));
  }
}

/// A2M and A3M tell a match column from an insert by case alone, which a stop does not have. And
/// they keep O for another use.
std::string dotless(const TextRow& row) {
  const auto lacks = [&](char letter) { return row.letters.find(letter) == std::string::npos; };
  if (lacks('*') && lacks('O') && lacks('o')) return row.letters;
  std::string text;
  for (std::size_t n = 0; n < row.steps.size(); ++n) {
    const char letter = row.letters[n];
    if (letter != '*') {
      text += letter == 'O' ? 'X' : letter == 'o' ? 'x' : letter;
    } else if (row.steps[n] == 'M') {
      text += '-';
    }
  }
  return text;
}

std::string fasta_record(const TextRow& row, std::string_view letters, std::size_t line_width) {
  std::string text = '>' + row.name;
  if (!row.description.empty()) (text += ' ') += row.description;
  text += '\n';
  for (std::size_t from = 0; from < letters.size(); from += line_width) {
    text.append(letters.substr(from, line_width)) += '\n';
  }
  return text;
}

}  // namespace

class AlignmentWriter::State {
 public:
  State(AlignmentFormat format, Alphabet alphabet, std::size_t length, TextSink sink,
        std::string mask)
      : format_(format),
        alphabet_(alphabet),
        sink_(std::move(sink)),
        mask_(std::move(mask)),
        columns_(length) {
    if (!mask_.empty() && mask_.size() != length) throw Error("a mask needs a character a node");
  }

  void add(const AlignedRow& row) {
    require_fit(row, columns_.size());
    validate(alphabet_, row.sequence.residues);
    TextRow text = to_text(row);
    if (format_ == AlignmentFormat::a2m || format_ == AlignmentFormat::a3m) {
      const std::string letters = dotless(text);
      sink_(fasta_record(text, letters,
                         format_ == AlignmentFormat::a2m ? fasta_line_width : letters.size()));
    } else {
      rows_.push_back(std::move(text));
    }
  }

  void finish() {
    const Layout layout(rows_, columns_.size());
    if (is_stockholm()) {
      if (!has_posteriors_) {
        for (TextRow& row : rows_) row.posterior.clear();
      }
      write_stockholm(rows_, layout,
                      format_ == AlignmentFormat::pfam ? layout.width() : stockholm_block_width,
                      {{"PP_cons", mean_posteriors()},
                       {"RF", std::string(columns_.size(), 'x')},
                       {"MM", mask_}},
                      sink_);
    } else {
      for (const TextRow& row : rows_) {
        std::string letters(layout.width(), '.');
        Layout::Cursor cursor;
        layout.place(row, cursor, 0, letters.size(), letters.data(), nullptr);
        sink_(fasta_record(row, letters, fasta_line_width));
      }
    }
    rows_.clear();
  }

 private:
  struct MatchColumn {
    double posterior = 0, residues = 0;
  };

  bool is_stockholm() const {
    return format_ == AlignmentFormat::stockholm || format_ == AlignmentFormat::pfam;
  }

  TextRow to_text(const AlignedRow& row) {
    const Sequence& sequence = row.sequence;
    const bool with_posterior = is_stockholm() && row.posterior.size() == sequence.residues.size();
    has_posteriors_ |= with_posterior && !row.posterior.empty();
    TextRow text{sequence.name.empty() ? "_" : detail::replace_blanks(sequence.name, '_'),
                 detail::replace_blanks(detail::trim(sequence.description), ' '), row.steps,
                 std::string(row.steps.size(), '-'),
                 std::string(with_posterior ? row.steps.size() : 0, '.')};
    // Views, which the stores of characters cannot alias.
    const std::string_view symbol = symbols(alphabet_), steps = row.steps;
    const std::span<char> letters = text.letters, digits = text.posterior;
    const std::span<MatchColumn> columns = columns_;
    const std::span<const float> posterior = row.posterior;
    const Residues residues = sequence.residues;
    for (std::size_t n = 0, i = 0, k = 0; n < steps.size(); ++n) {
      const char step = steps[n];
      if (step != 'D') {
        letters[n] = step == 'M' ? symbol[residues[i]] : lower_case(symbol[residues[i]]);
        if (with_posterior) digits[n] = posterior_symbol(posterior[i]);
        if (with_posterior && step == 'M') {
          columns[k].posterior += posterior[i];
          ++columns[k].residues;
        }
        ++i;
      }
      if (step != 'I') ++k;
    }
    return text;
  }

  std::string mean_posteriors() const {
    std::string text;
    if (!has_posteriors_) return text;
    for (const auto& [posterior, residues] : columns_) {
      text += residues > 0 ? posterior_symbol(posterior / residues) : '.';
    }
    return text;
  }

  AlignmentFormat format_;
  Alphabet alphabet_;
  TextSink sink_;
  std::string mask_;
  std::vector<MatchColumn> columns_;
  bool has_posteriors_ = false;
  std::vector<TextRow> rows_;
};

AlignmentWriter::AlignmentWriter(AlignmentFormat format, Alphabet alphabet, std::size_t length,
                                 TextSink sink, std::string mask)
    : state_(std::make_unique<State>(format, alphabet, length, std::move(sink), std::move(mask))) {}
AlignmentWriter::AlignmentWriter(AlignmentWriter&&) noexcept = default;
AlignmentWriter& AlignmentWriter::operator=(AlignmentWriter&&) noexcept = default;
AlignmentWriter::~AlignmentWriter() = default;

void AlignmentWriter::add(const AlignedRow& row) { state_->add(row); }
void AlignmentWriter::finish() { state_->finish(); }

}  // namespace stripehmm
