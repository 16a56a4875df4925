#include "decode/routes.hpp"

#include <cmath>

#include "decode/logs.hpp"

namespace stripehmm::decode {
namespace {

Route make_route(double direct, double wing) {
  const double total = log_add(direct, wing);
  return {direct, wing, total, share(direct, total), share(wing, total)};
}

}  // namespace

Routes::Routes(const Model& model)
    : entry(model.length() + 1, make_route(log_zero, log_zero)),
      exit(entry),
      deletion_exit_share(entry.size(), 1) {
  const std::size_t M = model.length();
  const auto& t = model.transitions;

  entry[1] = make_route(model.log_entry[1], std::log(t[0].mm));
  double to_deletion = std::log(t[0].md);  // From B to D_(k-1).
  for (std::size_t k = 2; k <= M; ++k) {
    const bool open = to_deletion > log_zero;
    entry[k] =
        make_route(model.log_entry[k], open ? to_deletion + std::log(t[k - 1].dm) : log_zero);
    if (open) to_deletion += std::log(t[k - 1].dd);
  }

  exit[M] = make_route(log_zero, 0);
  double from_deletion = 0;  // From D_(k+1) to E.
  for (std::size_t k = M - 1; k >= 1; --k) {
    exit[k] = make_route(model.log_exit[k], std::log(t[k].md) + from_deletion);
    const double leave = model.deletes_exit ? 0 : log_zero;
    from_deletion = log_add(leave, std::log(t[k].dd) + from_deletion);
    deletion_exit_share[k] = share(leave, from_deletion);
  }
  log_silent = model.hits == Hits::single ? std::log(t[0].md) + from_deletion : log_zero;
}

}  // namespace stripehmm::decode
