#include "decode/choosers.hpp"

namespace stripehmm::decode {

std::vector<NodeWeights> log_weights(const Model& model, const Routes& routes,
                                     Algorithm algorithm) {
  using std::log;
  const std::size_t M = model.length();
  std::vector<NodeWeights> weights(M + 1);
  for (std::size_t k = 0; k <= M; ++k) {
    const Transitions& t = model.transitions[k];
    const Route& entry = routes.entry[k < M ? k + 1 : 0];
    weights[k] = {
        .t = {log(t.mm), log(t.mi), log(t.md), log(t.im), log(t.ii), log(t.dm), log(t.dd)},
        .next_entry =
            algorithm == Algorithm::viterbi ? std::max(entry.direct, entry.wing) : entry.total,
        .match_exit = k == M ? 0 : model.log_exit[k],
        .deletion_exit = k == M || model.deletes_exit ? 0 : log_zero,
    };
  }
  return weights;
}

}  // namespace stripehmm::decode
