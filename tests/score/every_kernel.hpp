#pragma once

#include <doctest/doctest.h>

#include <cmath>
#include <vector>

#include "stripehmm/check.hpp"
#include "stripehmm/score.hpp"

namespace stripehmm::test {

inline void check_bits(double got, double expected) {
  if (std::isinf(expected)) {
    CHECK(got == expected);
  } else {
    CHECK_MESSAGE(std::abs(got - expected) <= allowed_error_bits(expected), got, " for ", expected);
  }
}

/// Calls `check(score)` for each vector kernel and instruction set, alone and in a batch of
/// `copies`, which from 32 on fills the lanes.
template <class Check>
void for_every_kernel(const Model& model, Residues residues, Algorithm algorithm,
                      std::size_t copies, Check check) {
  Workspace workspace;
  const std::vector<Residues> batch(copies, residues);
  std::vector<Score> scores(copies);
  for (const Isa isa : supported_isas()) {
    const PreparedProfile profile(model, isa);
    for (const Kernel kernel : {Kernel::automatic, Kernel::log}) {
      INFO(name(algorithm), " on ", name(isa), ", log space: ", kernel == Kernel::log);
      check(score(profile, residues, workspace, {algorithm, kernel}));
      score_batch(profile, batch, scores, workspace, {algorithm, kernel});
      if (copies > 0) check(scores.back());
    }
  }
}

}  // namespace stripehmm::test
