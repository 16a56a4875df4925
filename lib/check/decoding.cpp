#include "check/decoding.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "check/modes.hpp"
#include "decode/reference.hpp"
#include "decode/striped.hpp"
#include "score/attempt.hpp"
#include "stripehmm/coefficients.hpp"

namespace stripehmm::detail {
namespace {

using simd::Arithmetic;

constexpr double infinity = std::numeric_limits<double>::infinity();

/// The reference keeps whole matrices and is slow. So a longer sequence is cut to `most_cells`, and
/// a case ends with the sequence that takes it past that many.
constexpr std::size_t most_cells = 1'000'000;

/// A posterior is a ratio of two scores' odds, and this is a tenth of what their 0.002 bit allows.
constexpr double allowed_share = 1.4e-4;

/// The worst of several comparisons, against what each is allowed.
struct Worst {
  double error = 0, allowed = 1;

  void add(double a, double b, double limit) {
    const double gap = a == b ? 0 : std::isnan(a - b) ? infinity : std::abs(a - b);
    if (gap * allowed >= error * limit) *this = {gap, limit};
  }
  /// Probabilities, and counts, whose allowance grows once they pass 1.
  void shares(const auto& got, const auto& expected) {
    if (got.size() != expected.size()) return add(0, infinity, allowed_share);
    for (std::size_t n = 0; n < got.size(); ++n) share(got[n], expected[n]);
  }
  void share(double got, double expected) {
    add(got, expected, allowed_share * std::max(1.0, expected));
  }
  void log_odds(double got, double expected) {
    const double bits = expected / std::numbers::ln2;
    add(got / std::numbers::ln2, bits, allowed_error_bits(bits));
  }

  void hits(const HitPosteriors& got, const HitPosteriors& expected) {
    using P = ResiduePosterior;
    log_odds(got.log_odds, expected.log_odds);
    for (std::size_t i = 0; i < expected.residues.size(); ++i) {
      for (const auto part : {&P::n, &P::j, &P::c, &P::begin, &P::end}) {
        share(got.residues[i].*part, expected.residues[i].*part);
      }
    }
  }

  void tally(const decode::Tally& got, const decode::Tally& expected) {
    using T = decode::Tally;
    for (const auto part : {&T::match, &T::insert})
      shares((got.*part).values(), (expected.*part).values());
    for (const auto part : {&T::n, &T::j, &T::c, &T::first_match, &T::last_match}) {
      shares(got.*part, expected.*part);
    }
    for (const auto part : {&T::sequences, &T::silent, &T::j_to_b})
      share(got.*part, expected.*part);
    for (std::size_t k = 0; k < expected.transitions.size(); ++k) {
      for (const auto part : decode::transition_fields) {
        share(got.transitions[k].*part, expected.transitions[k].*part);
      }
    }
  }
};

/// One case in one mode.
class Trial {
 public:
  Trial(const CheckCase& test, const NamedMode& mode, CheckReport& report)
      : test_(test),
        mode_(mode.name),
        model_(configure(test.profile, mode.options)),
        report_(report) {
    for (const Isa isa : supported_isas()) profiles_.emplace_back(model_, isa);
    std::size_t cells = 0;
    for (const Sequence& sequence : test.sequences) {
      const std::size_t length = std::min(sequence.residues.size(), most_cells / model_.length());
      residues_.push_back(Residues(sequence.residues).first(length));
      cells += length * model_.length();
      if (cells > most_cells) break;
    }
  }

  void run() {
    const decode::Routes routes(model_);
    for (std::size_t n = 0; n < residues_.size(); ++n) {
      const Residues scored = model_.scored_part(residues_[n]);
      const decode::Target target{model_, routes,        residues_[n],
                                  scored, scored.size(), model_.flanks(scored.size())};
      if (scored.empty()) continue;  // It reaches no kernel.
      check_posteriors(target, n);
      check_paths(target, n);
      if (model_.hits == Hits::single) check_coefficients(n);
    }
  }

 private:
  /// Calls `compare(job, worst)` on each instruction set. A kernel may decline a sequence, and
  /// `compare` then returns false. Every other sequence has checkpoints.
  template <class Compare>
  void on_each_isa(std::string_view kind, Arithmetic arithmetic, const decode::Target& target,
                   std::size_t n, Compare compare) {
    for (const PreparedProfile& profile : profiles_) {
      const decode::Job job{profile.tables().extension<decode::Tables>(), target, arithmetic,
                            buffers_, n % 2 == 0 ? DecodeOptions().matrix_bytes : 0};
      Worst worst;
      if (!compare(job, worst)) continue;
      add(fmt::format("{}/{}", kind, kernel_name(arithmetic, Layout::striped)), profile, n, worst);
    }
  }

  void check_posteriors(const decode::Target& target, std::size_t n) {
    const decode::reference::Matrices matrices(target);
    const Posteriors expected = matrices.posteriors();
    const AccuratePath best = decode::reference::optimal_accuracy_path(target, expected);
    decode::Tally counted(model_);
    matrices.add_counts(1, counted);

    const auto hits = [&](const decode::Job& job, Worst& worst) {
      const auto got = decode::striped::hit_posteriors(job);
      if (got) worst.hits(*got, expected);
      return got.has_value();
    };
    const auto cells = [&](const decode::Job& job, Worst& worst) {
      const auto got = decode::striped::visit_posteriors(job, [&](std::size_t i, auto m, auto ins) {
        worst.shares(m, expected.match[i]);
        worst.shares(ins, expected.insert[i]);
      });
      if (got) worst.hits(*got, expected);
      return got.has_value();
    };
    // Rounding may choose another of two equal paths, so a path is judged by what it gains.
    const auto accuracy = [&](const decode::Job& job, Worst& worst) {
      const auto got = decode::striped::optimal_accuracy_path(job);
      if (!got) return false;
      worst.share(got->accuracy, best.accuracy);
      worst.shares(got->match_usage, best.match_usage);
      for (const auto& [state, k, i] : got->path.steps) {
        if (state == State::deletion) continue;
        worst.share(got->posterior[i],
                    (state == State::match ? expected.match : expected.insert)[i][k]);
      }
      return true;
    };
    const auto counts = [&](const decode::Job& job, Worst& worst) {
      decode::Tally tally(model_);
      decode::striped::Counter counter(job.tables, tally);
      if (!counter.add(job, 1)) return false;
      counter.finish();
      worst.tally(tally, counted);
      return true;
    };
    for (const auto arithmetic :
         {Arithmetic::scaled_float, Arithmetic::scaled_double, Arithmetic::extended,
          Arithmetic::extended_double, Arithmetic::split_log, Arithmetic::log}) {
      on_each_isa("hits", arithmetic, target, n, hits);
      on_each_isa("posteriors", arithmetic, target, n, cells);
      on_each_isa("accuracy", arithmetic, target, n, accuracy);
      on_each_isa("counts", arithmetic, target, n, counts);
    }
  }

  void check_paths(const decode::Target& target, std::size_t n) {
    const double best = decode::reference::viterbi_path(target).log_odds;
    on_each_isa(
        "viterbi-path", Arithmetic::best, target, n, [&](const decode::Job& job, Worst& worst) {
          const ViterbiPath got =
              decode::striped::viterbi_path(job).value_or(ViterbiPath{.log_odds = infinity});
          worst.log_odds(got.log_odds, best);
          worst.log_odds(path_log_odds(model_, target.given, got.path), best);
          return true;
        });

    // The same draws give the same path, unless one falls within rounding of a boundary. That is
    // rare, so one of a few seeds may differ. The error is the number that do.
    constexpr std::uint32_t seeds = 4;
    const auto draw = [&](auto sample) {
      std::vector<Path> paths;
      Random random(1);
      const std::function<void(const Path&)> take = [&](const Path& path) {
        paths.push_back(path);
        random = Random(1 + static_cast<std::uint32_t>(paths.size()));
      };
      return std::pair(sample(decode::Draws{seeds, random, take}), paths);
    };
    const auto expected =
        draw([&](const auto& draws) { return decode::reference::sample_paths(target, draws); });
    const auto samples = [&](const decode::Job& job, Worst& worst) {
      const auto [log_odds, paths] =
          draw([&](const auto& draws) { return decode::striped::sample_paths(job, draws); });
      if (!log_odds) return false;
      worst.log_odds(*log_odds, expected.first);
      double different = 0;
      for (std::size_t p = 0; p < std::min(paths.size(), expected.second.size()); ++p) {
        different += paths[p] == expected.second[p] ? 0 : 1;
      }
      if (different > 1) worst.add(different, 0, 1);
      return true;
    };
    on_each_isa("samples", Arithmetic::scaled_float, target, n, samples);
    on_each_isa("samples", Arithmetic::log, target, n, samples);
  }

  /// Beside its neighbour, so that the lanes have different lengths.
  void check_coefficients(std::size_t n) {
    const std::array group{residues_[n], residues_[(n + 1) % residues_.size()]};
    NodeSweep reference(profiles_[0], std::span(group).first(1), {.kernel = Kernel::reference});
    std::vector<NodeSweep> sweeps;
    for (const PreparedProfile& profile : profiles_) {
      sweeps.emplace_back(
          profile, group,
          SweepOptions{.matrix_bytes = n % 2 == 0 ? SweepOptions().matrix_bytes : 0});
    }
    std::vector<Worst> worst(sweeps.size());
    for (; !reference.done(); reference.advance()) {
      const Coefficients& expected = reference.coefficients();
      const auto e = test_.profile.match[reference.node()];
      for (std::size_t s = 0; s < sweeps.size(); sweeps[s++].advance()) {
        const Coefficients& got = sweeps[s].coefficients();
        worst[s].log_odds(got.log_scale[0], expected.log_scale[0]);
        worst[s].share(got.constant[0], expected.constant[0]);
        for (std::size_t a = 0; a < e.size(); ++a) {
          worst[s].share(got.letters[0][a] * e[a], expected.letters[0][a] * e[a]);
        }
      }
    }
    for (std::size_t s = 0; s < sweeps.size(); ++s)
      add("coefficients/auto", profiles_[s], n, worst[s]);
  }

  void add(const std::string& kernel, const PreparedProfile& profile, std::size_t n, Worst worst) {
    report_.add({fmt::format("{}/{}", kernel, name(profile.isa())), mode_, 1, worst.error,
                 worst.allowed, test_.profile.name, test_.sequences[n].name});
  }

  const CheckCase& test_;
  std::string mode_;
  Model model_;
  CheckReport& report_;
  std::vector<PreparedProfile> profiles_;
  std::vector<Residues> residues_;
  decode::Buffers buffers_;
};

}  // namespace

void check_decoding(const CheckCase& test, CheckReport& report) {
  for (const NamedMode& mode : modes_to_check(test.profile)) Trial(test, mode, report).run();
}

}  // namespace stripehmm::detail
