// Shares sequences out among threads.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "stripehmm/alphabet.hpp"
#include "stripehmm/score.hpp"
#include "stripehmm/sequence.hpp"
#include "support/pipeline.hpp"

namespace stripehmm::training {

inline std::vector<Residues> residues_of(std::span<const Sequence> sequences) {
  std::vector<Residues> all;
  all.reserve(sequences.size());
  for (const Sequence& sequence : sequences) all.emplace_back(sequence.residues);
  return all;
}

/// One for each thread. Throws Error past `max_threads`.
inline std::vector<Workspace> workspaces_for(std::size_t threads) {
  return std::vector<Workspace>(detail::at_least_one_thread(threads));
}

/// Runs `consume(work(block, worker))` on consecutive blocks of about `residues` residues, in
/// order. Where blocks end depends on the sequences alone, so sums do not depend on the threads.
template <class Work, class Consume>
void for_blocks(std::span<const Residues> sequences, std::size_t residues, std::size_t threads,
                Work work, Consume consume) {
  std::vector<std::span<const Residues>> blocks;
  while (!sequences.empty()) {
    std::size_t count = 0;
    for (std::size_t size = 0; count < sequences.size() && size < residues; ++count) {
      size += sequences[count].size();
    }
    blocks.push_back(sequences.first(count));
    sequences = sequences.subspan(count);
  }
  std::size_t next = 0;
  detail::run_in_order(
      std::max<std::size_t>(1, std::min(threads, blocks.size())),
      [&] { return next < blocks.size() ? std::optional(blocks[next++]) : std::nullopt; }, work,
      consume);
}

}  // namespace stripehmm::training
