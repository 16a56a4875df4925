// Random sequences from a model. See docs/training.md.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "stripehmm/alphabet.hpp"
#include "stripehmm/export.hpp"
#include "stripehmm/grid.hpp"
#include "stripehmm/model.hpp"

namespace stripehmm {

inline constexpr std::size_t max_flank_length = 100'000'000;
inline constexpr std::size_t max_mean_length = 200'000'000;  ///< Of a model's sequences.
inline constexpr std::uint64_t max_emitted_count = 10'000'000'000;

struct EmitOptions {
  std::uint64_t seed = 42;
  /// The L of the length model, where flanks follow it: they then emit L residues on average.
  /// Training assumes that model, and overrates direct exit in sequences with far shorter flanks.
  std::size_t flank_length = 100;
};

/// Draws each sequence with a probability in proportion to its P(sequence | model), so a path that
/// the model loses, such as a geometric entry past node M, is never drawn. Threads may share it.
class STRIPEHMM_API Emitter {
 public:
  /// Takes O(M K) time. Throws Error if no path of the model ends, and past the limits above.
  explicit Emitter(const Model& model, const EmitOptions& options = {});

  Alphabet alphabet() const { return alphabet_; }

  /// The expected number of residues in a sequence.
  double mean_length() const { return mean_length_; }

  /// The sequence with this number, which depends on the model and the options alone. It may be
  /// empty. Throws Error if it would pass `max_sequence_length`.
  std::vector<Code> draw(std::uint64_t number) const;

 private:
  class Walk;

  double mean_hit_length() const;

  Alphabet alphabet_;
  std::uint64_t seed_;
  Flanks flanks_;
  // Each row has the running sums of the weights of a state's outcomes.
  Grid<double> match_, insert_, flank_, begin_, from_match_, from_delete_;
  std::vector<double> insert_loop_;
  double another_hit_ = 0, mean_length_ = 0;
};

/// Hands `write` the FASTA text of sequences 1 to `count`, named NAME-1 and so on, in order and
/// from one thread at a time. The text does not depend on `threads`. Throws Error past
/// `max_emitted_count` or `max_threads`, and as `draw` does.
STRIPEHMM_API void emit_fasta(const Emitter& emitter, std::string_view name, std::uint64_t count,
                              std::size_t threads,
                              const std::function<void(const std::string&)>& write);

}  // namespace stripehmm
