#include "stripehmm/alphabet.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "stripehmm/error.hpp"

namespace stripehmm {
namespace {

using CodeTable = std::array<Code, 256>;

// `synonyms` holds pairs of characters: the first reads as the second.
constexpr CodeTable make_code_table(Alphabet alphabet, std::string_view synonyms) {
  CodeTable table{};
  table.fill(no_code);
  for (std::size_t code = 0; code < code_count(alphabet); ++code) {
    table[symbols(alphabet)[code]] = static_cast<Code>(code);
  }
  for (std::size_t n = 0; n < synonyms.size(); n += 2) table[synonyms[n]] = table[synonyms[n + 1]];
  for (int letter = 0; letter < 26; ++letter) table['a' + letter] = table['A' + letter];
  return table;
}

constexpr CodeTable amino_codes = make_code_table(Alphabet::amino, "");
constexpr CodeTable nucleic_codes = make_code_table(Alphabet::dna, "UTXNIA");

// What each code after the plain letters stands for.
constexpr std::array<std::string_view, 7> amino_sets = {
    "DN", "IL", "EQ", "K", "C", "ACDEFGHIKLMNPQRSTVWY", ""};
constexpr std::array<std::string_view, 12> nucleic_sets = {"AG",  "CT",  "AC",  "GT",  "CG",   "AT",
                                                           "ACT", "CGT", "ACG", "AGT", "ACGT", ""};

constexpr std::array<double, 20> amino_background = {
    .0787945, .0151600, .0535222, .0668298, .0397062, .0695071, .0229198,
    .0590092, .0594422, .0963728, .0237718, .0414386, .0482904, .0395639,
    .0540978, .0683364, .0540687, .0673417, .0114135, .0304133};
constexpr std::array<double, 4> nucleic_background = {.25, .25, .25, .25};

}  // namespace

std::string_view name(Alphabet alphabet) {
  if (alphabet == Alphabet::amino) return "amino";
  return alphabet == Alphabet::dna ? "DNA" : "RNA";
}

const CodeTable& code_table(Alphabet alphabet) {
  return alphabet == Alphabet::amino ? amino_codes : nucleic_codes;
}

std::uint32_t letters_of(Alphabet alphabet, Code code) {
  if (code < letter_count(alphabet)) return 1U << code;
  const std::size_t index = code - letter_count(alphabet);
  std::uint32_t letters = 0;
  for (const unsigned char letter :
       alphabet == Alphabet::amino ? amino_sets.at(index) : nucleic_sets.at(index)) {
    letters |= 1U << code_table(alphabet)[letter];
  }
  return letters;
}

std::span<const double> standard_background(Alphabet alphabet) {
  if (alphabet == Alphabet::amino) return amino_background;
  return nucleic_background;
}

std::vector<Code> encode(Alphabet alphabet, std::string_view text) {
  const CodeTable& table = code_table(alphabet);
  std::vector<Code> residues(text.size());
  std::transform(text.begin(), text.end(), residues.begin(),
                 [&](unsigned char symbol) { return table[symbol]; });
  const std::size_t bad = std::find(residues.begin(), residues.end(), no_code) - residues.begin();
  if (bad < text.size()) {
    throw Error(fmt::format("position {}: {:?} is not in the {} alphabet", bad + 1, text[bad],
                            name(alphabet)));
  }
  return residues;
}

void validate(Alphabet alphabet, Residues residues) {
  Code largest = 0;
  for (const Code code : residues) largest = std::max(largest, code);
  if (largest >= code_count(alphabet)) {
    throw Error(fmt::format("{} is not a code of the {} alphabet; encode() makes codes from text",
                            largest, name(alphabet)));
  }
}

std::string to_text(Alphabet alphabet, Residues residues) {
  validate(alphabet, residues);
  std::string text(residues.size(), ' ');
  std::transform(residues.begin(), residues.end(), text.begin(),
                 [&](Code code) { return symbols(alphabet)[code]; });
  return text;
}

std::vector<Code> reverse_complement(Residues residues) {
  constexpr std::string_view complements = "TGCAYRKMSWDVBHN*";
  std::vector<Code> other(residues.size());
  std::transform(residues.rbegin(), residues.rend(), other.begin(), [&](Code code) {
    if (code >= complements.size()) throw Error("only DNA and RNA have a reverse complement");
    return nucleic_codes[complements[code]];
  });
  return other;
}

}  // namespace stripehmm
