#include "train/seed.hpp"

#include <algorithm>
#include <cstdint>
#include <limits>
#include <numeric>

namespace stripehmm::training {
namespace {

using Words = std::vector<std::uint32_t>;

double real(std::size_t count) { return static_cast<double>(count); }

// Of 3 amino acids or 8 bases.
std::uint32_t possible_words(Alphabet alphabet) {
  return alphabet == Alphabet::amino ? 8000 : 65536;
}

// The different words of plain letters that a sequence has. `seen` is all false before and after.
Words words_of(Alphabet alphabet, Residues residues, std::vector<bool>& seen) {
  const auto K = static_cast<std::uint32_t>(letter_count(alphabet));
  const std::uint32_t possible = possible_words(alphabet);
  Words words;
  std::uint32_t word = 0, reach = 1;  // K to the power of the letters in `word`.
  for (const Code code : residues) {
    word = code < K ? (word * K + code) % possible : 0;
    reach = code < K ? std::min(reach * K, possible) : 1;
    if (reach < possible || seen[word]) continue;
    seen[word] = true;
    words.push_back(word);
  }
  for (const std::uint32_t each : words) seen[each] = false;
  return words;
}

// Indices by falling value. Ties keep their order.
std::vector<std::size_t> ranked(const std::vector<double>& values) {
  std::vector<std::size_t> order(values.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, std::greater{}, [&](std::size_t n) { return values[n]; });
  return order;
}

std::size_t choose_seed(std::span<const Residues> sequences, std::span<const Words> words,
                        std::size_t possible) {
  std::vector<double> lengths, holders(possible);
  double all_words = 0;
  for (std::size_t n = 0; n < sequences.size(); ++n) {
    lengths.push_back(real(sequences[n].size()));
    for (const std::uint32_t word : words[n]) ++holders[word];
    all_words += real(words[n].size());
  }
  std::vector<std::size_t> candidates = ranked(lengths);
  candidates.resize((candidates.size() + 3) / 4);

  // A long sequence shares many words by chance, and one far longer than the rest is a stray.
  std::vector<double> support;
  for (const std::size_t n : candidates) {
    const double by_chance = (all_words - real(words[n].size())) / real(possible);
    double sum = 0;
    for (const std::uint32_t word : words[n]) sum += holders[word] - 1 - by_chance;
    const bool stray = lengths[n] > 2 * lengths[candidates.back()];
    support.push_back(stray ? std::numeric_limits<double>::lowest() : sum);
  }
  return candidates[ranked(support).front()];
}

}  // namespace

std::vector<Residues> order_from_seed(Alphabet alphabet, std::span<const Residues> sequences) {
  std::vector<bool> seen(possible_words(alphabet));
  std::vector<Words> words;
  words.reserve(sequences.size());
  for (const Residues residues : sequences) words.push_back(words_of(alphabet, residues, seen));
  const std::size_t seed = choose_seed(sequences, words, seen.size());

  for (const std::uint32_t word : words[seed]) seen[word] = true;
  std::vector<double> likeness;
  for (const Words& own : words) {
    const auto common = std::ranges::count_if(own, [&](std::uint32_t word) { return seen[word]; });
    likeness.push_back(static_cast<double>(common) / real(own.size() + words[seed].size() + 1));
  }
  likeness[seed] = 1;
  std::vector<Residues> ordered;
  for (const std::size_t n : ranked(likeness)) ordered.push_back(sequences[n]);
  return ordered;
}

}  // namespace stripehmm::training
