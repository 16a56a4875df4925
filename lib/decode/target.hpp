#pragma once

#include <cstddef>

#include "decode/routes.hpp"
#include "stripehmm/model.hpp"

namespace stripehmm::decode {

/// A model and the sequence to decode under it.
struct Target {
  const Model& model;
  const Routes& routes;
  Residues given;
  Residues residues;  ///< The scored part of `given`, with every code in the alphabet.
  std::size_t target_length;
  Flanks flanks;

  std::size_t length() const { return residues.size(); }
  /// x_i, for i = 1..L.
  Code operator[](std::size_t i) const { return residues[i - 1]; }
};

}  // namespace stripehmm::decode
