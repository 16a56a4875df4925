#include "train/seed.hpp"

#include <algorithm>
#include <cstdint>
#include <numeric>

namespace stripehmm::training {
namespace {

using Words = std::vector<std::uint32_t>;

// Of 3 amino acids or 8 bases.
std::uint32_t possible_words(Alphabet alphabet) {
  return alphabet == Alphabet::amino ? 8000 : 65536;
}

// The different words of plain letters that a sequence has.
Words words_of(Alphabet alphabet, Residues residues, std::vector<bool>& seen) {
  const auto K = static_cast<std::uint32_t>(letter_count(alphabet));
  const std::uint32_t possible = possible_words(alphabet);
  Words words;
  std::uint32_t word = 0, reach = 1;  // K to the power of the letters in `word`.
  for (const Code code : residues) {
    word = (word * K + code) % possible;
    reach = code < K ? std::min(reach * K, possible) : 1;
    if (code >= K) word = 0;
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

}  // namespace

std::vector<Residues> order_from_seed(Alphabet alphabet, std::span<const Residues> sequences) {
  std::vector<bool> seen(possible_words(alphabet));
  std::vector<Words> words;
  std::vector<double> lengths, holders(seen.size());
  double all_words = 0;
  for (const Residues residues : sequences) {
    lengths.push_back(static_cast<double>(residues.size()));
    for (const std::uint32_t word : words.emplace_back(words_of(alphabet, residues, seen))) {
      ++holders[word];
      ++all_words;
    }
  }

  // A long sequence shares many words by chance, and one far longer than the rest is a stray.
  const std::vector<std::size_t> by_length = ranked(lengths);
  const std::size_t candidates = static_cast<std::size_t>((sequences.size() - 1) * .25) + 1;
  const double longest = 2 * lengths[by_length[candidates - 1]];
  std::vector<double> support;
  for (const std::size_t n : std::span(by_length).first(candidates)) {
    const double others = all_words - static_cast<double>(words[n].size());
    double sum = 0;
    for (const std::uint32_t word : words[n])
      sum += holders[word] - 1 - 1 * others / static_cast<double>(seen.size());
    support.push_back(lengths[n] > longest ? -all_words * longest : sum);
  }
  const std::size_t seed = by_length[ranked(support).front()];

  for (const std::uint32_t word : words[seed]) seen[word] = true;
  std::vector<double> likeness;
  for (const Words& own : words) {
    const auto common = std::ranges::count_if(own, [&](std::uint32_t word) { return seen[word]; });
    likeness.push_back(static_cast<double>(common) /
                       static_cast<double>(own.size() + words[seed].size() + 1));
  }
  likeness[seed] = 1;
  std::vector<Residues> ordered;
  for (const std::size_t n : ranked(likeness)) ordered.push_back(sequences[n]);
  return ordered;
}

}  // namespace stripehmm::training
