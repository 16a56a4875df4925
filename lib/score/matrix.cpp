// The rows of a striped kernel, unstriped for a caller.
#include <cmath>
#include <limits>
#include <numbers>

#include "score/float_mode.hpp"
#include "score/prepared.hpp"
#include "stripehmm/reference.hpp"
#include "stripehmm/score.hpp"
#include "support/huge_pages.hpp"
#include "support/memory_limit.hpp"

namespace stripehmm {
namespace {

double nats(double log2) {
  return log2 < simd::least_possible_log ? -std::numeric_limits<double>::infinity()
                                         : log2 * std::numbers::ln2;
}

struct Unstriper {
  static void take(void* self, std::size_t pass, const SpecialStates& before) {
    auto& unstriper = *static_cast<Unstriper*>(self);
    const SpecialStates x{nats(before.n), nats(before.b), nats(before.e), nats(before.j),
                          nats(before.c)};
    if (unstriper.mirrored) {
      unstriper.take_backward(unstriper.L + 1 - pass, x);
    } else {
      unstriper.take_forward(pass, x);
    }
  }

  double cell(simd::CellPart part, std::size_t k) const {
    return nats(cells[places.index(k, simd::cell_parts) + part * places.V]);
  }

  void take_forward(std::size_t i, const SpecialStates& x) {
    matrix.special[i - 1] = x;
    for (std::size_t k = 1; k <= M; ++k) {
      matrix.deletion[i - 1][k] = cell(simd::last_deletion, k);
      if (i > L) continue;
      matrix.match[i][k] = cell(simd::match, k - 1);
      matrix.insert[i][k] = cell(simd::insert, k);
    }
  }

  // A Backward cell leaves out its own residue, so it is the mirrored one before it emits.
  void take_backward(std::size_t i, const SpecialStates& x) {
    matrix.special[i] = {.n = x.c, .b = x.e, .e = x.b, .j = x.j, .c = x.n + log_ct};
    for (std::size_t k = 1; k <= M; ++k) {
      matrix.match[i][k] = cell(simd::to_match, M - k);
      matrix.insert[i][k] = cell(simd::to_insert, M - k);
      matrix.deletion[i][k] = cell(simd::last_deletion, M + 1 - k);
    }
  }

  Matrix& matrix;
  const double* cells;
  const detail::Places& places;
  std::size_t L, M;
  bool mirrored;
  double log_ct;
};

}  // namespace

Matrix matrix(const PreparedProfile& profile, Residues residues, Algorithm algorithm,
              Workspace& workspace, std::optional<std::size_t> target_length, Kernel kernel) {
  const Model& model = profile.model();
  const Residues scored = detail::checked_part(model, residues);
  detail::require_memory(scored.size(), 3 * sizeof(double) * model.length());
  if (kernel == Kernel::reference) {
    return reference::matrix(model, residues, algorithm, target_length);
  }
  const std::size_t whole = target_length.value_or(scored.size());
  const detail::Direction& direction = profile.tables().direction(algorithm);
  const simd::Arithmetic arithmetic = direction.ladder.rungs(kernel).back();
  const simd::Tables& tables = *direction.tables(arithmetic, detail::Layout::striped);

  const detail::Places places(direction.chain, direction.kernels.lanes);
  const std::size_t part_bytes = places.Q * places.V * sizeof(double);
  void* row = workspace.scratch().row.reserve(simd::bytes_per_place * places.Q * places.V);
  auto* cells =
      static_cast<double*>(workspace.scratch().cells.reserve(simd::cell_parts * part_bytes));

  Matrix kept;
  for (Grid<double>* state : {&kept.match, &kept.insert, &kept.deletion}) {
    *state = detail::large_grid(scored.size() + 1, model.length() + 1, nats(simd::log_zero));
  }
  kept.special.resize(scored.size() + 1);
  Unstriper unstriper{kept,
                      cells,
                      places,
                      scored.size(),
                      model.length(),
                      direction.chain.mirrored,
                      std::log(model.flanks(whole).ct)};
  const simd::Target target = direction.chain.target(scored, whole);
  double log2_odds = 0;
  {
    const detail::KernelFloatMode mode;
    log2_odds = direction.kernels_of(arithmetic)
                    .rows(tables, target, row, {cells, Unstriper::take, &unstriper});
  }
  kept.log_odds = direction.chain.log_odds(log2_odds, scored, whole);
  return kept;
}

}  // namespace stripehmm
