// Residues as small integers: the K plain letters, then the ambiguity codes, then the stop `*`.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "stripehmm/export.hpp"

namespace stripehmm {

enum class Alphabet { amino, dna, rna };

using Code = std::uint8_t;
using Residues = std::span<const Code>;

/// What `code_table` holds for a character that is no residue.
inline constexpr Code no_code = 255;

/// The character of each code, in code order.
constexpr std::string_view symbols(Alphabet alphabet) {
  if (alphabet == Alphabet::amino) return "ACDEFGHIKLMNPQRSTVWYBJZOUX*";
  return alphabet == Alphabet::dna ? "ACGTRYMKSWHBVDN*" : "ACGURYMKSWHBVDN*";
}

/// K, the number of plain letters.
constexpr std::size_t letter_count(Alphabet alphabet) {
  return alphabet == Alphabet::amino ? 20 : 4;
}
constexpr std::size_t code_count(Alphabet alphabet) { return symbols(alphabet).size(); }
constexpr Code stop_code(Alphabet alphabet) { return static_cast<Code>(code_count(alphabet) - 1); }

/// "amino", "DNA" or "RNA".
STRIPEHMM_API std::string_view name(Alphabet alphabet);

/// The letters that a code stands for: bit a is set for letter a. The stop has none.
STRIPEHMM_API std::uint32_t letters_of(Alphabet alphabet, Code code);

/// The code of each byte, in either case. DNA and RNA have the same table, in which T is U, X is N
/// and I is A.
STRIPEHMM_API const std::array<Code, 256>& code_table(Alphabet alphabet);

/// HMMER3's background frequencies of the K letters.
STRIPEHMM_API std::span<const double> standard_background(Alphabet alphabet);

/// Throws Error, naming the position, at a character that is no residue.
STRIPEHMM_API std::vector<Code> encode(Alphabet alphabet, std::string_view text);

/// Throws Error if `residues` has a code that the alphabet lacks.
STRIPEHMM_API void validate(Alphabet alphabet, Residues residues);

STRIPEHMM_API std::string to_text(Alphabet alphabet, Residues residues);

/// The other strand of DNA or RNA.
STRIPEHMM_API std::vector<Code> reverse_complement(Residues residues);

}  // namespace stripehmm
