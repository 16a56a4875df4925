#include "decode/choosers.hpp"

namespace stripehmm::decode {

std::vector<NodeWeights> node_weights(const Model& model, const Routes& routes, Algorithm algorithm,
                                      bool logarithmic) {
  const auto from_plain = [&](double p) { return logarithmic ? std::log(p) : p; };
  const auto from_log = [&](double x) { return logarithmic ? x : std::exp(x); };
  const std::size_t M = model.length();
  std::vector<NodeWeights> weights(M + 1);
  for (std::size_t k = 0; k <= M; ++k) {
    const Transitions& t = model.transitions[k];
    const Route& entry = routes.entry[k < M ? k + 1 : 0];
    weights[k] = {
        .t = {from_plain(t.mm), from_plain(t.mi), from_plain(t.md), from_plain(t.im),
              from_plain(t.ii), from_plain(t.dm), from_plain(t.dd)},
        .next_entry = from_log(algorithm == Algorithm::viterbi ? std::max(entry.direct, entry.wing)
                                                               : entry.total),
        .match_exit = from_log(k == M ? 0 : model.log_exit[k]),
        .deletion_exit = from_plain(k == M || model.deletes_exit ? 1 : 0),
    };
  }
  return weights;
}

}  // namespace stripehmm::decode
