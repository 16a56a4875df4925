// Invented families, and databases with their members planted at known places.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "check/random_cases.hpp"
#include "stripehmm/calibrate.hpp"
#include "stripehmm/domains.hpp"
#include "stripehmm/sequence.hpp"

namespace stripehmm::test {

class Families : public detail::RandomCases {
 public:
  using RandomCases::RandomCases;

  Profile family(std::size_t length, Alphabet alphabet = Alphabet::amino) {
    Profile made = profile(detail::Kind::hmmer3, detail::Style::usual, alphabet, length);
    made.name = std::string("family").append(std::to_string(++count_));
    made.composition = mean_composition(made);
    made.calibration = calibrate(made);
    return made;
  }

  /// Drawn from the background.
  std::vector<Code> noise(std::size_t length, Alphabet alphabet = Alphabet::amino) {
    std::vector<Code> residues(length);
    for (Code& x : residues) x = draw(standard_background(alphabet));
    return residues;
  }

  /// Appends a residue from each of some nodes' emissions, and returns where they lie.
  Interval plant(std::vector<Code>& residues, const Profile& profile, Interval nodes) {
    const std::size_t first = residues.size() + 1;
    for (std::size_t k = nodes.first; k <= nodes.last; ++k)
      residues.push_back(draw(profile.match[k]));
    return {first, residues.size()};
  }

  void add_noise(std::vector<Code>& residues, std::size_t length) {
    std::ranges::copy(noise(length), std::back_inserter(residues));
  }

  /// One sequence in `spacing` has pieces of a family: whole, in part, or several that touch.
  std::vector<Sequence> database(std::span<const Profile> profiles, std::size_t size,
                                 std::size_t spacing) {
    std::vector<Sequence> sequences;
    for (std::size_t n = 0; n < size; ++n) {
      std::vector<Code> residues = noise(below(200));
      const Profile& profile = profiles[below(profiles.size())];
      for (std::size_t copies = n % spacing == 0 ? 1 + below(3) : 0; copies > 0; --copies) {
        const std::size_t M = profile.length();
        plant(residues, profile, {1 + below(M / 2), M - below(M / 3)});
        add_noise(residues, below(2) * below(60));
      }
      sequences.push_back({std::string("s").append(std::to_string(n)), "invented", residues});
    }
    return sequences;
  }

 private:
  Code draw(std::span<const double> probabilities) {
    std::size_t a = 0;
    for (double left = unit(); a + 1 < probabilities.size() && (left -= probabilities[a]) > 0;) ++a;
    return static_cast<Code>(a);
  }

  int count_ = 0;
};

inline std::vector<Residues> views(std::span<const Sequence> sequences) {
  std::vector<Residues> result;
  for (const Sequence& sequence : sequences) result.emplace_back(sequence.residues);
  return result;
}

}  // namespace stripehmm::test
