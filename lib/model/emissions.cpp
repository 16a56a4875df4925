#include "model/emissions.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace stripehmm::detail {
namespace {

// Turns a state's probabilities by letter into odds by code.
class OddsMaker {
 public:
  OddsMaker(Alphabet alphabet, std::span<const double> background, Ambiguity rule)
      : background_(background), rule_(rule), scores_(background.size()) {
    for (Code code = 0; code < stop_code(alphabet); ++code) {
      Meaning& meaning = meanings_.emplace_back();
      for (std::size_t a = 0; a < background.size(); ++a) {
        if ((letters_of(alphabet, code) >> a & 1) == 0) continue;
        meaning.letters.push_back(a);
        meaning.background += background[a];
      }
    }
  }

  double background(Code code) const { return meanings_[code].background; }

  // Leaves the stop's odds as they are.
  void fill(std::span<const double> probabilities, std::span<double> odds) {
    for (std::size_t code = 0; code < meanings_.size(); ++code) {
      const Meaning& meaning = meanings_[code];
      const bool averaged =
          rule_ == Ambiguity::mean_score && meaning.letters.size() > 1 && meaning.background > 0;
      double sum = 0;
      for (const std::size_t a : meaning.letters) sum += averaged ? scores_[a] : probabilities[a];
      if (meaning.background > 0) sum /= meaning.background;
      odds[code] = averaged ? std::exp(sum) : sum;
      if (code < scores_.size() && rule_ == Ambiguity::mean_score) {
        scores_[code] = background_[code] > 0 ? background_[code] * std::log(sum) : 0;
      }
    }
  }

 private:
  struct Meaning {
    std::vector<std::size_t> letters;
    double background = 0;
  };

  std::span<const double> background_;
  Ambiguity rule_;
  std::vector<Meaning> meanings_;
  std::vector<double> scores_;  // Each letter's score, times its background.
};

}  // namespace

void set_emissions(Model& model, const Grid<double>& match, const Grid<double>* insert,
                   std::span<const double> background, Ambiguity rule) {
  const std::size_t codes = code_count(model.alphabet);
  OddsMaker maker(model.alphabet, background, rule);

  model.flank.assign(codes, 1);
  model.log_unit.assign(codes, 0);
  for (Code code = 0; code < stop_code(model.alphabet); ++code) {
    if (maker.background(code) > 0) {
      model.log_unit[code] = std::log(maker.background(code));
    } else {
      model.flank[code] = 0;
    }
  }

  model.match = Grid<double>(match.rows(), codes);
  for (std::size_t k = 1; k < match.rows(); ++k) maker.fill(match[k], model.match[k]);

  if (!insert && std::find(model.flank.begin(), model.flank.end(), 0) == model.flank.end()) return;
  model.insert = Grid<double>(match.rows(), codes);
  for (std::size_t k = 0; k < match.rows(); ++k) {
    std::copy(model.flank.begin(), model.flank.end(), model.insert[k].begin());
    if (insert) maker.fill((*insert)[k], model.insert[k]);
  }
}

}  // namespace stripehmm::detail
