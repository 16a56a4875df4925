// The routes that wing retraction folds together, which paths and counts must tell apart.
#pragma once

#include <cstddef>
#include <vector>

#include "stripehmm/model.hpp"

namespace stripehmm::decode {

/// The two ways between B and M_k, or between M_k and E, as logs.
struct Route {
  double direct;
  double wing;  ///< By ordinary transitions: B->M_1 and M_M->E are wings with no deletion.
  double total;
  double direct_share, wing_share;  ///< Of the total, as plain numbers.
};

struct Routes {
  explicit Routes(const Model& model);

  std::vector<Route> entry, exit;  ///< [0..M]
  /// [0..M]: of the weight from D_k to E through no match, the share that leaves at node k.
  std::vector<double> deletion_exit_share;
  /// ln of B, D_1 .. D_M, E; -inf in a multi-hit model.
  double log_silent;
};

}  // namespace stripehmm::decode
