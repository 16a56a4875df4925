// Scoring: prepare a profile once, then score sequences from any number of threads.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include "stripehmm/alphabet.hpp"
#include "stripehmm/export.hpp"
#include "stripehmm/isa.hpp"
#include "stripehmm/matrix.hpp"
#include "stripehmm/model.hpp"
#include "stripehmm/profile.hpp"

namespace stripehmm {

namespace detail {
class Prepared;
struct Scratch;
}  // namespace detail

enum class Kernel {
  automatic,  ///< The fastest arithmetic whose answer is known to be right.
  log,        ///< Vector log space alone.
  reference,  ///< The scalar reference.
};

struct ScoreOptions {
  Algorithm algorithm = Algorithm::forward;
  Kernel kernel = Kernel::automatic;
};

/// A model with its kernels' tables. Its scores never change, threads may share it, and a copy is
/// another handle to the same tables. Each table is built by the first call that needs it.
class STRIPEHMM_API PreparedProfile {
 public:
  /// Throws Error as `configure` does, and if this machine cannot run `isa`.
  explicit PreparedProfile(const Profile& profile, const ModeOptions& mode = {},
                           Isa isa = widest_isa());
  /// `model` must have the shape that `configure` gives.
  explicit PreparedProfile(Model model, Isa isa = widest_isa());

  const Model& model() const;
  Isa isa() const;

  /// For the library's own use.
  const detail::Prepared& tables() const { return *prepared_; }

 private:
  std::shared_ptr<const detail::Prepared> prepared_;
};

/// How many sequences each arithmetic has answered, from the fastest to the safest.
struct KernelCounts {
  std::uint64_t scaled_float = 0, scaled_double = 0, extended = 0, log = 0;
  /// Tries that left their safe range and were done again by a safer kernel.
  std::uint64_t fallbacks = 0;
};

/// The memory of one thread. It serves any profile, grows when needed and is reused.
class STRIPEHMM_API Workspace {
 public:
  Workspace();
  Workspace(Workspace&&) noexcept;
  Workspace& operator=(Workspace&&) noexcept;
  ~Workspace();

  const KernelCounts& counts() const;

  /// For the library's own use.
  detail::Scratch& scratch() { return *scratch_; }

 private:
  std::unique_ptr<detail::Scratch> scratch_;
};

/// Scores one sequence in O(M L) time and O(M) memory. Once the tables and the workspace are there,
/// the vector kernels allocate nothing. Throws Error at a code outside the model's alphabet.
STRIPEHMM_API Score score(const PreparedProfile& profile, Residues residues, Workspace& workspace,
                          const ScoreOptions& options = {});

/// Scores `sequences[n]` into `scores[n]`. Faster than a loop from a few dozen sequences on, and
/// fastest from about a thousand. Throws Error as `score` does, and if the sizes differ.
STRIPEHMM_API void score_batch(const PreparedProfile& profile, std::span<const Residues> sequences,
                               std::span<Score> scores, Workspace& workspace,
                               const ScoreOptions& options = {});

/// Keeps every row of a striped kernel, as logs, in O(M L) memory. `target_length` sets the length
/// model, for a part of a longer target. Throws Error as `score` does, and if the rows would not
/// fit the machine.
STRIPEHMM_API Matrix matrix(const PreparedProfile& profile, Residues residues, Algorithm algorithm,
                            Workspace& workspace, std::optional<std::size_t> target_length = {},
                            Kernel kernel = Kernel::automatic);

}  // namespace stripehmm
