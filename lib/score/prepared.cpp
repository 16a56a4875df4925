#include "score/prepared.hpp"

#include <fmt/core.h>

#include <utility>

#include "simd/dispatch.hpp"
#include "stripehmm/error.hpp"
#include "stripehmm/limits.hpp"

namespace stripehmm {
namespace detail {
namespace {

const simd::ScoreKernels& kernels_for(Isa isa) {
  require_supported(isa);
  return *simd::dispatch(isa, []<Isa I>() { return &simd::score_kernels<I>(); });
}

void require_shape(const Model& m) {
  const std::size_t nodes = m.match.rows(), codes = code_count(m.alphabet);
  if (nodes < 2 || m.match.columns() != codes || m.flank.size() != codes ||
      m.log_unit.size() != codes || m.transitions.size() != nodes || m.log_entry.size() != nodes ||
      m.log_exit.size() != nodes ||
      (!m.insert.empty() && (m.insert.rows() != nodes || m.insert.columns() != codes))) {
    throw Error("the model's tables do not have the sizes that configure() gives");
  }
}

}  // namespace

const simd::Tables* Direction::tables(simd::Arithmetic arithmetic, Layout layout) const {
  const bool scaled = is_scaled(arithmetic);
  if ((scaled && !folding) || (layout == Layout::lanes && !kernels_of(arithmetic).lanes)) {
    return nullptr;
  }
  const auto build = [&] {
    return std::make_unique<const KernelTables>(chain, scaled ? &*folding : nullptr, arithmetic,
                                                layout, kernels);
  };
  return tables_[static_cast<std::size_t>(arithmetic)][static_cast<std::size_t>(layout)]
      .get(build)
      ->get();
}

Prepared::Prepared(Model source, Isa target)
    : model(std::move(source)), isa(target), kernels(kernels_for(target)) {
  require_shape(model);
}

Residues checked_part(const Model& model, Residues residues) {
  if (residues.size() > max_sequence_length) {
    throw Error(fmt::format("a sequence has over {} residues", max_sequence_length));
  }
  validate(model.alphabet, residues);
  return model.scored_part(residues);
}

}  // namespace detail

PreparedProfile::PreparedProfile(const Profile& profile, const ModeOptions& mode, Isa isa)
    : PreparedProfile(configure(profile, mode), isa) {}

PreparedProfile::PreparedProfile(Model model, Isa isa)
    : prepared_(std::make_shared<const detail::Prepared>(std::move(model), isa)) {}

const Model& PreparedProfile::model() const { return prepared_->model; }

Isa PreparedProfile::isa() const { return prepared_->isa; }

Workspace::Workspace() : scratch_(std::make_unique<detail::Scratch>()) {}
Workspace::Workspace(Workspace&&) noexcept = default;
Workspace& Workspace::operator=(Workspace&&) noexcept = default;
Workspace::~Workspace() = default;

const KernelCounts& Workspace::counts() const { return scratch_->counts; }

}  // namespace stripehmm
