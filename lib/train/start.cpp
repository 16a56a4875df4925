#include "train/start.hpp"

#include <algorithm>
#include <cmath>

#include "stripehmm/error.hpp"
#include "stripehmm/profile_writer.hpp"

namespace stripehmm::training {
namespace {

double exit_points(const Profile& profile) { return static_cast<double>(profile.length() - 1); }

// Gives the profile the direct routes that it has in swentry mode.
void adopt_swentry(Profile& profile, const ModeOptions& mode, const Model& model) {
  const DirectRoutes routes{std::min(1.0, std::exp(model.log_entry[2]) * exit_points(profile)),
                            std::exp(model.log_exit[1])};
  auto* own = std::get_if<BracketParameters>(&profile.own);
  if (!own) {
    // A value that is given stays exact.
    profile.swentry = mode.swentry.value_or(profile.swentry.value_or(routes.entry));
    profile.swexit =
        mode.swexit.value_or(profile.swexit.value_or(routes.exit * exit_points(profile)));
    return;
  }
  own->bm = model.transitions[0].mm;
  own->bd = model.transitions[0].md;
  own->transitions = model.transitions[1];
  own->bz = routes.entry;
  own->mw = routes.exit;
  own->zz = own->ww = std::nullopt;
}

}  // namespace

void require_trainable(const BaumWelchOptions& options) {
  if (options.iterations > max_iterations) {
    throw Error("the number of iterations must be at most " + std::to_string(max_iterations));
  }
  const ModeOptions& mode = options.mode;
  if (mode.mode == Mode::local) {
    throw Error(
        "local mode cannot be trained: its occupancy entry is not linear in the "
        "transitions. Use the swentry mode");
  }
  if (mode.exit == ExitRule::aggregate) {
    throw Error("aggregate exit cannot be trained: it is not linear in swexit. Use constant exit");
  }
  if (mode.hits == Hits::multi) throw Error("multi hits cannot be trained: training is single-hit");
  if (mode.ambiguity == Ambiguity::mean_score) {
    throw Error("mean scores for ambiguity codes cannot be trained: they are no likelihood");
  }
}

ModeOptions adopt_mode(Profile& profile, const ModeOptions& mode) {
  const bool bracket = std::holds_alternative<BracketParameters>(profile.own);
  if (!bracket) profile = convert(std::move(profile), ProfileFormat::hmmer3);
  ModeOptions given = mode;
  if (!bracket && mode.mode == Mode::own) given.mode = Mode::swentry;
  const Model model = configure(profile, given);
  if (given.mode == Mode::swentry && profile.length() > 1) adopt_swentry(profile, mode, model);
  return {.mode = given.mode, .hits = Hits::single, .ambiguity = Ambiguity::sum};
}

DirectRoutes direct_routes(const Profile& profile) {
  if (const auto* own = std::get_if<BracketParameters>(&profile.own)) {
    return {own->bz.value_or(0), own->mw.value_or(0)};
  }
  if (profile.length() == 1) return {};
  return {profile.swentry.value_or(0), profile.swexit.value_or(0) / exit_points(profile)};
}

void set_direct_routes(Profile& profile, DirectRoutes routes) {
  const DirectRoutes old = direct_routes(profile);
  auto* own = std::get_if<BracketParameters>(&profile.own);
  if (routes.entry != old.entry) (own ? own->bz : profile.swentry) = routes.entry;
  if (routes.exit == old.exit) return;
  if (own) {
    own->mw = routes.exit;
  } else {
    profile.swexit = routes.exit * exit_points(profile);
  }
}

}  // namespace stripehmm::training
