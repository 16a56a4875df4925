// Makes a given profile ready for Baum-Welch.
#pragma once

#include "stripehmm/baum_welch.hpp"
#include "stripehmm/model.hpp"
#include "stripehmm/profile.hpp"

namespace stripehmm::training {

/// Throws Error, naming it, at an option that cannot be trained or is past its limit.
void require_trainable(const BaumWelchOptions& options);

/// Returns the mode to train in. Whatever will be learned is moved from `mode` into the profile.
ModeOptions adopt_mode(Profile& profile, const ModeOptions& mode);

/// B->Z and M->W, whichever way the profile keeps them.
struct DirectRoutes {
  double entry = 0, exit = 0;
};

DirectRoutes direct_routes(const Profile& profile);

/// In a bracket profile, the ordinary routes beside one that changes are left to the caller.
void set_direct_routes(Profile& profile, DirectRoutes routes);

}  // namespace stripehmm::training
