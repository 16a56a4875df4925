#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "score/chain.hpp"

namespace stripehmm::detail {

/// Where a node lies in a striped row: at place z Q + q, in lane z of vector q.
///
/// A step at node k's place reads M_k, writes I_k and produces M_(k+1). Forward has node k at place
/// k. A mirrored chain is padded at the front, so that with its vectors and lanes both reversed,
/// what it produces for the model's M_k and I_k is at place k too.
class Places {
 public:
  Places(const Chain& chain, std::size_t lanes) : V(lanes), Q(chain.length() / V + 1) {
    const std::size_t padding = chain.mirrored ? Q * V - 1 - chain.length() : 0;
    places_.reserve(chain.length() + 1);
    for (std::size_t place = padding; place <= padding + chain.length(); ++place) {
      places_.push_back(
          {static_cast<std::uint32_t>(place % Q * V), static_cast<std::uint32_t>(place / Q)});
    }
  }

  std::size_t vector(std::size_t k) const { return places_[k].vector_start / V; }
  std::size_t lane(std::size_t k) const { return places_[k].lane; }

  /// The index of node k's first value, in a row of `parts` vectors at each place.
  std::size_t index(std::size_t k, std::size_t parts) const {
    return places_[k].vector_start * parts + places_[k].lane;
  }

  std::size_t V, Q;

 private:
  struct Place {
    std::uint32_t vector_start, lane;
  };
  std::vector<Place> places_;
};

}  // namespace stripehmm::detail
