// What the start of a sequence file says about its alphabet.
#pragma once

#include <array>
#include <cstddef>
#include <string_view>

#include "stripehmm/alphabet.hpp"

namespace stripehmm::detail {

class LetterCounts {
 public:
  /// `text` starts with a FASTA or FASTQ record, and may end anywhere.
  explicit LetterCounts(std::string_view text);

  Alphabet likeliest_alphabet() const;
  /// Holds for no peptide, and no protein of low complexity.
  bool surely_nucleic() const;

 private:
  void add(std::string_view residues);
  std::size_t count(std::string_view capitals) const;

  std::array<std::size_t, 256> counts_{};
};

}  // namespace stripehmm::detail
