#include "stripehmm/coefficients.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "decode/lane_columns.hpp"
#include "decode/logs.hpp"
#include "stripehmm/error.hpp"
#include "support/pipeline.hpp"

namespace stripehmm {

using namespace decode;

class NodeSweep::Columns {
 public:
  Columns(PreparedProfile profile, std::span<const Residues> sequences, const SweepOptions& options)
      : profile_(std::move(profile)),
        model_(profile_.model()),
        K_(letter_count(model_.alphabet)),
        coefficients_{std::vector<double>(sequences.size()), std::vector<double>(sequences.size()),
                      Grid<double>(sequences.size(), K_)} {
    if (model_.hits != Hits::single) throw Error("score coefficients need a single-hit model");
    for (std::size_t x = 0; x < code_count(model_.alphabet); ++x) {
      unit_.push_back(std::exp(model_.log_unit[x]));
      per_unit_.push_back(1 / unit_.back());
      letters_.push_back(letters_of(model_.alphabet, static_cast<Code>(x)));
    }
    sum_ambiguous_letters();

    std::vector<Residues> scored;
    std::size_t residue_count = 0;
    for (const Residues residues : sequences) {
      validate(model_.alphabet, residues);
      scored.push_back(model_.scored_part(residues));
      log_background_.push_back(model_.to_score(0, scored.back()).log_prob);
      residue_count += residues.size();
    }
    threads_ = std::clamp<std::size_t>(residue_count / residues_per_thread, 1,
                                       std::max<std::size_t>(options.threads, 1));
    make_groups(scored, options);
    move_on({});
  }

  std::size_t node() const { return k_; }
  bool done() const { return k_ > model_.length(); }
  const Coefficients& coefficients() const { return coefficients_; }

  void advance(std::span<const double> emissions) {
    if (done()) throw Error("the sweep has passed the last node");
    if (emissions.empty()) return move_on(model_.match[k_]);
    if (emissions.size() != K_ ||
        !std::ranges::all_of(emissions, [](double p) { return p >= 0 && std::isfinite(p); })) {
      throw Error(fmt::format("node {} needs {} emission probabilities", k_, K_));
    }
    std::vector<double> odds(unit_.size());
    set_odds(emissions, odds);
    move_on(odds);
  }

 private:
  /// Threads are started at each node, which takes as long as this many cells do.
  static constexpr std::size_t residues_per_thread = 30'000;

  struct Group {
    std::unique_ptr<ColumnGroup> columns;
    std::vector<std::size_t> members;
  };

  void make_groups(std::span<const Residues> scored, const SweepOptions& options) {
    if (options.kernel != Kernel::reference) tables_.emplace(profile_.tables(), model_);
    std::vector<std::size_t> order;
    for (std::size_t n = 0; n < scored.size(); ++n) {
      if (tables_ && tables_->suit(scored[n])) {
        order.push_back(n);
      } else {
        groups_.push_back({reference_columns(model_, scored[n]), {n}});
      }
    }
    if (order.empty()) return;

    std::ranges::stable_sort(order, std::greater(),
                             [&](std::size_t n) { return scored[n].size(); });
    const std::size_t V = tables_->V, M = model_.length();
    std::size_t bytes = 0;
    for (std::size_t first = 0; first < order.size(); first += V) {
      bytes += column_bytes(*tables_, scored[order[first]].size());
    }
    // A little under sqrt(M): a block is written and read all the time, and should fit the cache.
    const auto root = static_cast<std::size_t>(std::ceil(std::sqrt(static_cast<double>(M) / 3)));
    const std::size_t block = bytes * M > options.matrix_bytes ? root : M;
    auto& memory = options.workspace ? options.workspace->scratch().cells : memory_;
    // The kernels prefetch a page past the end.
    auto* next =
        static_cast<std::byte*>(memory.reserve(bytes * ColumnMemory::columns(M, block) + 4096));
    for (std::size_t first = 0; first < order.size(); first += V) {
      const auto members = std::span(order).subspan(first, std::min(V, order.size() - first));
      std::vector<Residues> lanes;
      for (const std::size_t n : members) lanes.push_back(scored[n]);
      groups_.push_back(
          {lane_columns(*tables_, lanes, {next, bytes, block}), {members.begin(), members.end()}});
      next += column_bytes(*tables_, lanes[0].size());
    }
  }

  template <class Visit>
  void for_each_letter(std::size_t code, Visit visit) const {
    for (auto left = letters_[code]; left != 0; left &= left - 1) visit(std::countr_zero(left));
  }

  void set_odds(std::span<const double> emissions, std::span<double> odds) const {
    for (std::size_t x = 0; x < odds.size(); ++x) {
      odds[x] = 0;
      for_each_letter(x, [&](std::size_t a) { odds[x] += emissions[a] / unit_[x]; });
    }
  }

  void sum_ambiguous_letters() {
    std::vector<double> emissions(K_);
    for (std::size_t k = 1; k <= model_.length(); ++k) {
      for (std::size_t a = 0; a < K_; ++a) emissions[a] = model_.match[k][a] * unit_[a];
      set_odds(emissions, model_.match[k]);
    }
  }

  void move_on(std::span<const double> previous) {
    if (++k_ > model_.length()) return;
    if (tables_) tables_->add_node(previous);
    // Each thread takes the same groups at every node, for the sake of its cache.
    const auto work = [&](std::size_t part, std::size_t) {
      std::array<NodeTerms, simd::max_lanes> terms;
      for (std::size_t g = part; g < groups_.size(); g += threads_) {
        const auto& [columns, members] = groups_[g];
        columns->move_to(k_, previous, std::span(terms).first(members.size()));
        for (std::size_t z = 0; z < members.size(); ++z) publish(members[z], terms[z]);
      }
      return part;
    };
    std::size_t next = 0;
    detail::run_in_order(
        threads_, [&] { return next < threads_ ? std::optional(next++) : std::nullopt; }, work,
        [](std::size_t) {});
  }

  void publish(std::size_t n, const NodeTerms& terms) {
    const double whole = terms.whole;
    const double scale = whole > 0 && terms.log_unit > log_zero ? 1 / whole : 0;
    coefficients_.log_scale[n] = terms.log_unit + std::log(whole) + log_background_[n];
    coefficients_.constant[n] = terms.constant * scale;
    const auto letters = coefficients_.letters[n];
    for (std::size_t a = 0; a < K_; ++a) letters[a] = terms.by_code[a] * scale * per_unit_[a];
    for (std::size_t x = K_; x < unit_.size(); ++x) {
      if (terms.by_code[x] == 0) continue;
      for_each_letter(x, [&](std::size_t a) { letters[a] += terms.by_code[x] * scale / unit_[x]; });
    }
  }

  PreparedProfile profile_;
  Model model_;
  std::size_t K_;
  std::vector<double> unit_, per_unit_;  ///< [code]
  std::vector<std::uint32_t> letters_;   ///< [code]
  std::vector<double> log_background_;   ///< [sequence]
  std::optional<ColumnTables> tables_;
  detail::AlignedBuffer memory_;
  std::vector<Group> groups_;
  std::size_t threads_ = 1;
  std::size_t k_ = 0;
  Coefficients coefficients_;
};

NodeSweep::NodeSweep(const PreparedProfile& profile, std::span<const Residues> sequences,
                     const SweepOptions& options)
    : columns_(std::make_unique<Columns>(profile, sequences, options)) {}
NodeSweep::NodeSweep(NodeSweep&&) noexcept = default;
NodeSweep& NodeSweep::operator=(NodeSweep&&) noexcept = default;
NodeSweep::~NodeSweep() = default;

std::size_t NodeSweep::node() const { return columns_->node(); }
bool NodeSweep::done() const { return columns_->done(); }
const Coefficients& NodeSweep::coefficients() const { return columns_->coefficients(); }
void NodeSweep::advance(std::span<const double> emissions) { columns_->advance(emissions); }

}  // namespace stripehmm
