// Seeded profiles and sequences, for the conformance check and the tests.
#pragma once

#include <cstddef>
#include <cstdint>
#include <random>
#include <vector>

#include "stripehmm/check.hpp"

namespace stripehmm::detail {

enum class Style {
  usual,    ///< Like a real family.
  sharp,    ///< High scores and dear gaps, which soon leave the range of float and double.
  zeros,    ///< A third of the probabilities are zero.
  extreme,  ///< Probabilities from 1e-60 to nearly 1.
};

enum class Kind { hmmer3, hmmer2, bracket };

/// The same seed gives the same cases with every compiler.
class RandomCases {
 public:
  explicit RandomCases(std::uint64_t seed) : engine_(seed) {}

  Profile profile(Kind kind, Style style, Alphabet alphabet, std::size_t M);

  /// Members, fragments, gaps, repeats, ambiguity codes, stops and very short sequences.
  std::vector<Sequence> sequences(const Profile& profile);

  std::vector<Code> letters(Alphabet alphabet, std::size_t length);
  std::size_t below(std::size_t n) { return engine_() % n; }
  double unit() { return static_cast<double>((engine_() >> 11) + 1) * 0x1p-53; }

 private:
  std::vector<double> distribution(Style style, std::vector<double> typical);
  Grid<double> emissions(Style style, Alphabet alphabet, std::size_t M);
  Transitions transitions(Style style);
  BracketParameters bracket(Style style, Alphabet alphabet);
  Hmmer2Parameters hmmer2(Style style, const Profile& profile);

  std::mt19937_64 engine_;
};

}  // namespace stripehmm::detail
