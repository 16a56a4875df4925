#include "check/scores.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numbers>

#include "check/modes.hpp"
#include "score/attempt.hpp"
#include "stripehmm/reference.hpp"

namespace stripehmm {
namespace {

using detail::Attempt;
using detail::Layout;
using detail::Pending;

constexpr std::array algorithms = {Algorithm::forward, Algorithm::backward, Algorithm::viterbi};

// Kept rows are compared up to this size, to bound the check's memory.
constexpr std::size_t most_kept_cells = 20'000;

// Equal infinities are no error, and a NaN is an infinite one.
double distance(double a, double b) {
  const double error = a == b ? 0 : std::abs(a - b);
  return std::isnan(error) ? std::numeric_limits<double>::infinity() : error;
}

// One case in one mode and algorithm, with the reference's answers.
class Trial {
 public:
  Trial(const CheckCase& test, const Model& model, std::string mode, Algorithm algorithm,
        CheckReport& report)
      : test_(test), model_(model), mode_(std::move(mode)), algorithm_(algorithm), report_(report) {
    for (const Sequence& sequence : test.sequences) {
      residues_.emplace_back(sequence.residues);
      expected_.push_back(reference::score(model, sequence.residues, algorithm));
    }
  }

  void run(const CheckedKernel& kernel) {
    constexpr double unset = std::numeric_limits<double>::quiet_NaN();
    std::vector<Score> scores(residues_.size(), {unset, unset});
    kernel.score(model_, residues_, scores);
    for (std::size_t n = 0; n < scores.size(); ++n) compare(kernel.name, n, scores[n]);
  }

  void run(std::span<const PreparedProfile> profiles) {
    for (const PreparedProfile& profile : profiles) {
      run_calls(profile);
      const detail::Direction& direction = profile.tables().direction(algorithm_);
      for (std::size_t n = 0; n < simd::arithmetic_count; ++n) {
        const auto arithmetic = static_cast<simd::Arithmetic>(n);
        if ((arithmetic == simd::Arithmetic::best) == (algorithm_ == Algorithm::viterbi)) {
          run_alone(profile, direction, arithmetic);
        }
      }
    }
    for (std::size_t n = 0; n < residues_.size(); ++n) {
      if (residues_[n].size() * model_.length() > most_kept_cells) continue;
      const Matrix expected = reference::matrix(model_, residues_[n], algorithm_);
      for (const PreparedProfile& profile : profiles) {
        for (const auto& [rows, kernel] :
             {std::pair("auto-rows", Kernel::automatic), {"log-rows", Kernel::log}}) {
          compare(label(rows, profile), n,
                  matrix(profile, residues_[n], algorithm_, workspace_, {}, kernel), expected);
        }
      }
    }
  }

 private:
  std::string label(std::string_view kernel, const PreparedProfile& profile) const {
    return fmt::format("{}/{}/{}", name(algorithm_), kernel, name(profile.isa()));
  }

  void run_calls(const PreparedProfile& profile) {
    const std::string single = label("auto", profile);
    for (std::size_t n = 0; n < residues_.size(); ++n) {
      compare(single, n, score(profile, residues_[n], workspace_, {algorithm_}));
    }
    run({label("auto-batch", profile), algorithm_, [&](const Model&, auto all, auto scores) {
           score_batch(profile, all, scores, workspace_, {algorithm_});
         }});
  }

  // A kernel may decline a sequence, but whatever it answers must be right.
  void run_alone(const PreparedProfile& profile, const detail::Direction& direction,
                 simd::Arithmetic arithmetic) {
    std::vector<Pending> sorted;
    for (std::size_t n = 0; n < residues_.size(); ++n) {
      const Residues scored = model_.scored_part(residues_[n]);
      if (direction.ladder.applies(arithmetic, scored.size())) sorted.push_back({scored, n});
    }
    detail::sort_by_length(sorted);
    Attempt attempt(direction, arithmetic, workspace_.scratch());
    if (attempt.has(Layout::striped)) {
      const std::string striped = label(kernel_name(arithmetic, Layout::striped), profile);
      for (const Pending& sequence : sorted) {
        if (const auto result = attempt.striped(sequence.scored)) {
          compare(striped, sequence.index, *result);
        }
      }
    }
    if (!attempt.has(Layout::lanes)) return;
    std::erase_if(sorted, [&](const Pending& one) { return !attempt.fits_lanes(one.scored); });
    const std::string lanes = label(kernel_name(arithmetic, Layout::lanes), profile);
    for (std::span<const Pending> rest = sorted; !rest.empty();) {
      const auto group = rest.first(std::min(attempt.width(), rest.size()));
      std::array<std::optional<Score>, simd::max_width> results;
      attempt.lanes(group, results);
      for (std::size_t n = 0; n < group.size(); ++n) {
        if (const auto& result = results[n]) compare(lanes, group[n].index, *result);
      }
      rest = rest.subspan(group.size());
    }
  }

  void compare(const std::string& kernel, std::size_t n, const Score& got) {
    const Score& expected = expected_[n];
    const double error = std::max(distance(got.bits, expected.bits),
                                  distance(got.log_prob, expected.log_prob) / std::numbers::ln2);
    add(kernel, n, error, allowed_error_bits(expected.bits));
  }

  void compare(const std::string& kernel, std::size_t n, const Matrix& got,
               const Matrix& expected) {
    double error = 0, allowed = 1;
    const auto cell = [&](double a, double b) {
      const double bits = distance(a, b) / std::numbers::ln2;
      if (bits * allowed <= error * 0.002) return;
      const double limit = allowed_error_bits(b / std::numbers::ln2);
      if (bits / limit > error / allowed) std::tie(error, allowed) = std::pair(bits, limit);
    };
    cell(got.log_odds, expected.log_odds);
    for (const auto state : {&Matrix::match, &Matrix::insert, &Matrix::deletion}) {
      const auto a = (got.*state).values(), b = (expected.*state).values();
      for (std::size_t at = 0; at < b.size(); ++at) cell(a[at], b[at]);
    }
    using X = SpecialStates;
    for (std::size_t i = 0; i < expected.special.size(); ++i) {
      for (const auto state : {&X::n, &X::b, &X::e, &X::j, &X::c}) {
        cell(got.special[i].*state, expected.special[i].*state);
      }
    }
    add(kernel, n, error, allowed);
  }

  void add(const std::string& kernel, std::size_t n, double error, double allowed) {
    report_.add({kernel, mode_, 1, error, allowed, test_.profile.name, test_.sequences[n].name});
  }

  const CheckCase& test_;
  const Model& model_;
  std::string mode_;
  Algorithm algorithm_;
  CheckReport& report_;
  std::vector<Residues> residues_;
  std::vector<Score> expected_;
  Workspace workspace_;
};

}  // namespace

void check(const CheckCase& test, std::span<const CheckedKernel> kernels, CheckReport& report) {
  for (const auto& [mode, options] : detail::modes_to_check(test.profile)) {
    const Model model = configure(test.profile, options);
    for (const Algorithm algorithm : algorithms) {
      std::optional<Trial> trial;
      for (const CheckedKernel& kernel : kernels) {
        if (kernel.algorithm != algorithm) continue;
        if (!trial) trial.emplace(test, model, mode, algorithm, report);
        trial->run(kernel);
      }
    }
  }
}

void detail::check_scores(const CheckCase& test, CheckReport& report) {
  for (const auto& [mode, options] : modes_to_check(test.profile)) {
    const Model model = configure(test.profile, options);
    std::vector<PreparedProfile> profiles;
    for (const Isa isa : supported_isas()) profiles.emplace_back(model, isa);
    for (const Algorithm algorithm : algorithms) {
      Trial(test, model, mode, algorithm, report).run(profiles);
    }
  }
}

}  // namespace stripehmm
