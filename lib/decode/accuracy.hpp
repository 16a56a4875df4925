// What every optimal-accuracy traceback does, whatever its matrix.
#pragma once

#include <cstddef>
#include <span>

#include "decode/silent.hpp"
#include "decode/target.hpp"
#include "decode/traceback.hpp"

namespace stripehmm::decode {

/// Transitions add nothing to accuracy, so a direct route and a wing tie. The likelier is taken.
class LikelierRoutes {
 public:
  explicit LikelierRoutes(const Target& target) : target_(target) {}

  bool direct_entry(std::size_t k) const {
    return target_.routes.entry[k].direct > target_.routes.entry[k].wing;
  }

  Exit exit_from(std::uint32_t k) const {
    const Route& route = target_.routes.exit[k];
    return {Origin::match, k, !target_.model.deletes_exit && route.wing >= route.direct};
  }

 protected:
  const Target& target_;
};

/// Completes `result`, whose `posterior` is set for the residues inside the hits of its path.
void finish_accurate_path(const Target& target, std::span<const ResiduePosterior> residues,
                          AccuratePath& result);

}  // namespace stripehmm::decode
