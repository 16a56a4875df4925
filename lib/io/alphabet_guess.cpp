#include "io/alphabet_guess.hpp"

#include "io/sequence_records.hpp"
#include "io/text.hpp"

namespace stripehmm::detail {
namespace {

constexpr std::string_view all_letters = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
constexpr std::string_view amino_only = "EFJLOPQZ";

}  // namespace

LetterCounts::LetterCounts(std::string_view text) {
  if (text.starts_with('@')) {
    for (FastqRecord record; record.fault == nullptr; text.remove_prefix(record.size)) {
      record = scan_fastq(text);
      add(record.residues);
    }
    return;
  }
  while (!text.empty()) {
    const std::string_view line = trim_front(take_line(text));
    if (!line.starts_with(';') && !line.starts_with('#')) add(line.substr(0, line.find('>')));
  }
}

void LetterCounts::add(std::string_view residues) {
  for (const unsigned char symbol : residues) ++counts_[symbol];
}

std::size_t LetterCounts::count(std::string_view capitals) const {
  std::size_t total = 0;
  for (const unsigned char capital : capitals) {
    total += counts_[capital] + counts_[capital - 'A' + 'a'];
  }
  return total;
}

// In proteins, A, C, G, T and N make a quarter of the letters, and the amino-only ones a third.
Alphabet LetterCounts::likeliest_alphabet() const {
  const std::size_t known = count(all_letters) - count("X");
  if (4 * count("ACGTUN") < 3 * known || 100 * count(amino_only) > known) return Alphabet::amino;
  return count("U") > count("T") ? Alphabet::rna : Alphabet::dna;
}

bool LetterCounts::surely_nucleic() const {
  int bases = 0;
  for (const char* base : {"A", "C", "G", "TU"}) bases += count(base) > 0 ? 1 : 0;
  return likeliest_alphabet() != Alphabet::amino && bases >= 3 && count("ACGTU") >= 20 &&
         10 * count("ACGTUNX") >= 9 * count(all_letters);
}

}  // namespace stripehmm::detail
