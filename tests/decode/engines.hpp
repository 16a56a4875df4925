// Every way in which this machine can decode.
#pragma once

#include <string>
#include <vector>

#include "stripehmm/decode.hpp"

namespace stripehmm::test {

struct Engine {
  std::string name;
  Isa isa;
  DecodeOptions options;
};

inline std::vector<Engine> engines() {
  std::vector<Engine> all{{"reference", widest_isa(), {.kernel = Kernel::reference}}};
  for (const Isa isa : supported_isas()) {
    const std::string on(name(isa));
    all.push_back({on + " auto", isa, {}});
    all.push_back({on + " log", isa, {.kernel = Kernel::log}});
    all.push_back({on + " checkpoints", isa, {.matrix_bytes = 0}});
  }
  return all;
}

}  // namespace stripehmm::test
