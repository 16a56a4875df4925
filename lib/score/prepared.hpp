// What a PreparedProfile and a Workspace hold.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <vector>

#include "score/arithmetic.hpp"
#include "score/chain.hpp"
#include "score/folding.hpp"
#include "score/ladder.hpp"
#include "score/tables.hpp"
#include "simd/score_kernels.hpp"
#include "stripehmm/score.hpp"
#include "support/aligned.hpp"
#include "support/once.hpp"

namespace stripehmm::detail {

/// A model, ready for one algorithm.
class Direction {
 public:
  Direction(const Model& model, Algorithm algorithm, const simd::ScoreKernels& all_kernels)
      : chain(model, algorithm),
        folding(chain.sums ? fold(chain) : std::nullopt),
        ladder(chain, all_kernels.lanes),
        kernels(all_kernels) {}

  /// Null if that kernel does not exist, or cannot be trusted with this model.
  const simd::Tables* tables(simd::Arithmetic arithmetic, Layout layout) const;

  const simd::ArithmeticKernels& kernels_of(simd::Arithmetic arithmetic) const {
    return kernels.of[static_cast<std::size_t>(arithmetic)];
  }

  const Chain chain;
  const std::optional<Folding> folding;
  const Ladder ladder;
  const simd::ScoreKernels& kernels;

 private:
  std::array<std::array<Once<std::unique_ptr<const KernelTables>>, 2>, simd::arithmetic_count>
      tables_;
};

class Prepared {
 public:
  Prepared(Model source, Isa target);

  const Direction& direction(Algorithm algorithm) const {
    return *directions_.at(static_cast<std::size_t>(algorithm)).get([&] {
      return std::make_unique<const Direction>(model, algorithm, kernels);
    });
  }

  /// Decoding's tables, which this layer does not know. Every call must name the same T.
  template <class T>
  const T& extension() const {
    return *static_cast<const T*>(
        extension_.get([&] { return std::make_shared<const T>(*this); }).get());
  }

  const Model model;
  const Isa isa;
  const simd::ScoreKernels& kernels;

 private:
  std::array<Once<std::unique_ptr<const Direction>>, 3> directions_;
  Once<std::shared_ptr<const void>> extension_;
};

/// `Model::scored_part`. Throws Error for a sequence that is too long or has a bad code.
Residues checked_part(const Model& model, Residues residues);

/// A sequence of a batch that has no score yet.
struct Pending {
  Residues scored;
  std::size_t index;
};

struct Scratch {
  std::uint64_t& count_of(simd::Arithmetic arithmetic) {
    if (arithmetic == simd::Arithmetic::scaled_float) return counts.scaled_float;
    if (arithmetic == simd::Arithmetic::scaled_double) return counts.scaled_double;
    return is_extended(arithmetic) ? counts.extended : counts.log;
  }

  /// Decoding's memory, which this layer does not know. Every call must name the same T.
  template <class T>
  T& extension() {
    if (!extension_memory) extension_memory = std::make_shared<T>();
    return *static_cast<T*>(extension_memory.get());
  }

  AlignedBuffer row, cells;
  std::vector<Pending> pending, tried, left;
  KernelCounts counts;
  std::shared_ptr<void> extension_memory;
};

}  // namespace stripehmm::detail
