#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>

#include "stripehmm/filters.hpp"

namespace stripehmm {
namespace {

// The bias filter is in double. Each residue adds a rounding of about 1e-16.
constexpr double allowed_bias_error_bits = 1e-6;

// Thresholds for SSV: one that most pairs reach, a usual one, and one past a lone segment's reach.
constexpr std::array ssv_thresholds{-11.0, -4.5, 8.0};

class FilterCheck {
 public:
  FilterCheck(const CheckCase& test, CheckReport& report) : test_(test), report_(report) {
    for (const Sequence& sequence : test.sequences) targets_.emplace_back(sequence.residues);
    msv_ = reference::msv_nats(test.profile, targets_);
    viterbi_ = reference::viterbi_nats(test.profile, targets_);
  }

  void integer_filters(Isa isa) {
    const Filters filters(test_.profile, isa);
    const std::string suffix(name(isa));
    std::vector<double> together(targets_.size());
    filters.viterbi_nats(targets_, together, workspace_);
    for (std::size_t n = 0; n < targets_.size(); ++n) {
      compare("viterbi/word/" + suffix, n, together[n], viterbi_[n]);
      compare("msv/byte/" + suffix, n, filters.msv_nats(targets_[n], workspace_), msv_[n]);
      compare("viterbi/word/" + suffix, n, filters.viterbi_nats(targets_[n], workspace_),
              viterbi_[n]);
    }
  }

  // A pair that is left out stands for any score below the threshold.
  void ssv(Isa isa) {
    const std::string kernel = std::string("ssv/byte/").append(name(isa));
    const std::vector<Profile> copies(ssv_thresholds.size(), test_.profile);
    Grid<double> nats(copies.size(), targets_.size(), -std::numeric_limits<double>::infinity());
    for (const SsvCandidate& c : SsvFilter(copies, ssv_thresholds, isa).run(targets_, workspace_)) {
      nats[c.profile][c.sequence] = c.msv_nats.value_or(msv_[c.sequence]);
    }
    for (std::size_t copy = 0; copy < copies.size(); ++copy) {
      for (std::size_t n = 0; n < targets_.size(); ++n) {
        if (targets_[n].empty()) continue;
        const double lowest =
            ssv_thresholds[copy] * std::numbers::ln2 + null_nats(targets_[n].size());
        const bool rightly_left_out = std::isinf(nats[copy][n]) && msv_[n] < lowest;
        compare(kernel, n, rightly_left_out ? msv_[n] : nats[copy][n], msv_[n]);
      }
    }
  }

  void bias() {
    const Filters filters(test_.profile);
    const std::vector<double> expected = reference::biased_null_nats(test_.profile, targets_);
    for (std::size_t n = 0; n < targets_.size(); ++n) {
      compare("bias/scaled/scalar", n, filters.biased_null_nats(targets_[n]), expected[n],
              allowed_bias_error_bits);
    }
  }

 private:
  void compare(std::string kernel, std::size_t n, double nats, double expected,
               double allowed_bits = 0) {
    report_.add({.kernel = std::move(kernel),
                 .mode = "local/multi",
                 .comparisons = 1,
                 .error = nats == expected ? 0 : std::abs(nats - expected) / std::numbers::ln2,
                 .allowed = allowed_bits,
                 .profile = test_.profile.name,
                 .sequence = test_.sequences[n].name});
  }

  const CheckCase& test_;
  CheckReport& report_;
  std::vector<Residues> targets_;
  std::vector<double> msv_, viterbi_;
  FilterWorkspace workspace_;
};

}  // namespace

void check_filters(const CheckCase& test, CheckReport& report) {
  FilterCheck check(test, report);
  for (const Isa isa : supported_isas()) {
    check.ssv(isa);
    check.integer_filters(isa);
  }
  check.bias();
}

}  // namespace stripehmm
