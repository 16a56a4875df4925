// Viterbi and sampled paths, from the rows of one pass.
#include <algorithm>
#include <numbers>

#include "decode/striped.hpp"

namespace stripehmm::decode::striped {
namespace {

using Record = simd::RowRecord<double>;

/// The kept rows as the choosers read them: scaled floats, or doubles that are logs.
template <class Number>
class PassRows {
 public:
  static constexpr bool logarithmic = std::is_same_v<Number, double>;

  static double value(double stored) {
    if constexpr (!logarithmic) return stored;
    return stored < simd::least_possible_log ? log_zero : stored * std::numbers::ln2;
  }

  struct Row {
    const PassRows& rows;
    const Number* cells;
    double b;

    double match(std::size_t k) const { return value(cells[rows.places_.index(k, 3)]); }
    double insert(std::size_t k) const { return part(k, 1); }
    double deletion(std::size_t k) const {
      if (logarithmic || k < rows.M_) return part(k, 2);
      const Transitions& t = rows.weights_[k - 1].t;  // Folding leaves out D_M.
      return match(k - 1) * t.md + part(k - 1, 2) * t.dd;
    }
    double begin() const { return value(b); }
    double part(std::size_t k, std::size_t n) const {
      return value(cells[rows.places_.index(k, 3) + n * rows.places_.V]);
    }
  };

  PassRows(const Job& job, const simd::Pass& pass, KeptRows& kept)
      : places_(job.tables.places),
        M_(job.target.model.length()),
        weights_(job.tables.weights(job.arithmetic)),
        kept_(kept),
        records_(static_cast<const Record*>(pass.records)),
        flanks_(job.target.length() + 1) {
    const Flanks& t = job.target.flanks;
    const auto weight = [](double p) { return logarithmic ? std::log(p) : p; };
    const double cc = weight(t.cc), jj = weight(t.jj), nb = weight(t.nb), jb = weight(t.jb);
    const double ec = weight(t.ec), ej = weight(t.ej * std::exp2(pass.tables.log2_exit_unit));
    const auto first_share = [best = job.arithmetic == simd::Arithmetic::best](double a, double b) {
      if (best) return a > b ? 1.0 : 0.0;
      return logarithmic ? share_of_first(a, b) : a > 0 ? a / (a + b) : 0;
    };
    const auto times = [](double a, double b) { return logarithmic ? value(a) + b : a * b; };
    for (std::size_t i = 1; i < flanks_.size(); ++i) {
      const Record &before = records_[i - 1], &now = records_[i];
      FlankOptions& options = flanks_[i];
      options.b_from_n = first_share(times(now.n, nb), times(now.j, jb));
      if (job.target.model.flank[job.target[i]] == 0) continue;
      const double unit =
          now.shift == before.shift ? 1 : std::ldexp(1, static_cast<int>(before.shift - now.shift));
      options.c_loops = first_share(times(before.c * unit, cc), times(now.e, ec));
      options.j_loops = first_share(times(before.j * unit, jj), times(now.e, ej));
    }
  }

  Row row(std::size_t i) {
    return {*this, reinterpret_cast<const Number*>(kept_.row(i + 1)), records_[i].b};
  }
  const FlankOptions& flanks(std::size_t i) const { return flanks_[i]; }
  std::span<const NodeWeights> weights() const { return weights_; }

 private:
  const Places& places_;
  std::size_t M_;
  std::span<const NodeWeights> weights_;
  KeptRows& kept_;
  const Record* records_;
  std::vector<FlankOptions> flanks_;
};

/// With no Backward to weigh them, a scaled pass may have no props (simd/decode_rows.hpp). It is
/// then held to what a scaled score is.
bool stayed_above_floor(const simd::Pass& pass) {
  const std::span records(static_cast<const Record*>(pass.records), pass.target.length + 1);
  const double floor = pass.tables.range.least_floor;
  return std::ranges::all_of(records, [&](const Record& row) { return row.b > floor; }) &&
         records.back().c >= floor * static_cast<double>(records.size());
}

/// Returns `trace(rows, core_log_odds)`.
template <class Number, class Trace>
auto with_rows(const Job& job, Algorithm algorithm, Trace trace)
    -> std::optional<std::invoke_result_t<Trace, PassRows<Number>&, double>> {
  if (!job.can_run(algorithm)) return {};
  simd::Pass description;
  Pass pass(job, algorithm, description);
  KeptRows kept(job, pass, simd::Keep::last_row);
  const std::optional<double> core = pass.core_log_odds();
  if (!core || (job.scaled() && !stayed_above_floor(description))) return {};
  PassRows<Number> rows(job, description, kept);
  return trace(rows, *core);
}

}  // namespace

std::optional<ViterbiPath> viterbi_path(const Job& job) {
  return with_rows<double>(job, Algorithm::viterbi, [&](auto& rows, double core) {
    return best_path(rows, job.target, rows.weights(), core);
  });
}

std::optional<double> sample_paths(const Job& job, const Draws& draws) {
  const auto draw = [&](auto& rows, double core) {
    return draw_paths(rows, job.target, rows.weights(), core, draws);
  };
  return job.scaled() ? with_rows<float>(job, Algorithm::forward, draw)
                      : with_rows<double>(job, Algorithm::forward, draw);
}

}  // namespace stripehmm::decode::striped
