#pragma once

#include <string>
#include <vector>

#include "stripehmm/alphabet.hpp"

namespace stripehmm {

struct Sequence {
  std::string name;
  std::string description;
  std::vector<Code> residues;

  bool operator==(const Sequence&) const = default;
};

}  // namespace stripehmm
