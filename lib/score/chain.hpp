// A model as the kernels see it: wings retracted, and mirrored for Backward.
//
// Plan 7 with its arrows reversed is Plan 7 again: node k becomes node M + 1 - k, I_k becomes
// I_(M-k), entries and exits change places, and so do N and C. So Backward is Forward on the
// mirrored chain, reading the sequence from its end.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "simd/score_kernels.hpp"
#include "stripehmm/matrix.hpp"
#include "stripehmm/model.hpp"

namespace stripehmm::detail {

struct Chain {
  /// Forward and Backward add a wing to the direct route beside it; Viterbi takes the larger.
  Chain(const Model& source, Algorithm algorithm);

  std::size_t length() const { return model->length(); }
  std::span<const double> match(std::size_t k) const {
    return model->match[mirrored ? length() + 1 - k : k];
  }
  std::span<const double> insert(std::size_t k) const {
    return model->insert[mirrored ? length() - k : k];
  }

  /// `scored` as this chain reads it, with the flanks for a target of `target_length`.
  simd::Target target(Residues scored, std::size_t target_length) const;

  /// Turns a kernel's log2 odds into nats, and adds the paths that have no match state.
  double log_odds(double kernel_log2_odds, Residues scored, std::size_t target_length) const;

  const Model* model;
  bool mirrored, sums;
  std::vector<Transitions> transitions;       ///< [0..M]. Nodes 0 and M are zero.
  std::vector<double> log2_entry, log2_exit;  ///< [0..M]
  double log2_silent;                         ///< B, D_1 .. D_M, E.
};

}  // namespace stripehmm::detail
