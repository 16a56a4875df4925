#include "model/emissions.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <limits>
#include <vector>

namespace stripehmm::detail {
namespace {

// Turns a state's probabilities by letter into odds by code. The stop's are left as they are.
class OddsMaker {
 public:
  OddsMaker(Alphabet alphabet, std::span<const double> background, Ambiguity rule)
      : background_(background),
        rule_(rule),
        scores_(background.size()),
        meanings_(stop_code(alphabet)) {
    for (std::size_t code = 0; code < meanings_.size(); ++code) {
      Meaning& meaning = meanings_[code];
      meaning.letters = letters_of(alphabet, static_cast<Code>(code));
      const double total = sum(meaning, background);
      meaning.emitted = total > 0;
      meaning.averaged =
          rule == Ambiguity::mean_score && meaning.emitted && !std::has_single_bit(meaning.letters);
      if (meaning.emitted) meaning.unit = total;
    }
  }

  bool emitted(Code code) const { return meanings_[code].emitted; }
  double unit(Code code) const { return meanings_[code].unit; }

  void fill(std::span<const double> probabilities, std::span<double> odds) {
    const std::size_t K = scores_.size();
    for (std::size_t a = 0; a < K; ++a) odds[a] = probabilities[a] / meanings_[a].unit;
    if (rule_ == Ambiguity::mean_score) {
      for (std::size_t a = 0; a < K; ++a) set_score(a, std::log(odds[a]));
    }
    for (std::size_t code = K; code < meanings_.size(); ++code) {
      const Meaning& meaning = meanings_[code];
      odds[code] = meaning.averaged ? std::exp(mean_score(meaning))
                                    : sum(meaning, probabilities) / meaning.unit;
    }
  }

  // The logs of what `fill` gives, with no log taken twice.
  void fill_nats(std::span<const double> probabilities, std::span<float> nats) {
    const std::size_t K = scores_.size();
    for (std::size_t a = 0; a < K; ++a) {
      const double score = std::log(probabilities[a] / meanings_[a].unit);
      set_score(a, score);
      nats[a] = static_cast<float>(score);
    }
    for (std::size_t code = K; code < meanings_.size(); ++code) {
      const Meaning& meaning = meanings_[code];
      nats[code] = static_cast<float>(meaning.averaged
                                          ? mean_score(meaning)
                                          : std::log(sum(meaning, probabilities) / meaning.unit));
    }
  }

 private:
  struct Meaning {
    std::uint32_t letters = 0;  // A bit for each.
    double unit = 1;            // Their background, unless that is 0.
    bool emitted = false, averaged = false;
  };

  static double sum(const Meaning& meaning, std::span<const double> by_letter) {
    double total = 0;
    for (std::uint32_t left = meaning.letters; left != 0; left &= left - 1) {
      total += by_letter[std::countr_zero(left)];
    }
    return total;
  }

  void set_score(std::size_t a, double nats) {
    scores_[a] = background_[a] > 0 ? background_[a] * nats : 0;
  }
  double mean_score(const Meaning& meaning) const { return sum(meaning, scores_) / meaning.unit; }

  std::span<const double> background_;
  Ambiguity rule_;
  std::vector<double> scores_;  // Each letter's score, times its background.
  std::vector<Meaning> meanings_;
};

}  // namespace

void set_emissions(Model& model, const Grid<double>& match, const Grid<double>* insert,
                   std::span<const double> background, Ambiguity rule) {
  const std::size_t codes = code_count(model.alphabet);
  OddsMaker maker(model.alphabet, background, rule);

  model.flank.assign(codes, 1);
  model.log_unit.assign(codes, 0);
  for (Code code = 0; code < stop_code(model.alphabet); ++code) {
    if (maker.emitted(code)) {
      model.log_unit[code] = std::log(maker.unit(code));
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

Grid<float> match_nats(Alphabet alphabet, const Grid<double>& match,
                       std::span<const double> background, Ambiguity rule) {
  OddsMaker maker(alphabet, background, rule);
  Grid<float> nats(match.rows(), code_count(alphabet), -std::numeric_limits<float>::infinity());
  for (std::size_t k = 1; k < match.rows(); ++k) maker.fill_nats(match[k], nats[k]);
  return nats;
}

}  // namespace stripehmm::detail
