#pragma once

#include "stripehmm/error.hpp"
#include "stripehmm/model.hpp"

namespace stripehmm::detail {

/// `mode` as a search runs it. Throws Error if a search cannot.
inline ModeOptions search_mode(ModeOptions mode) {
  if (mode.mode == Mode::global) throw Error("a search's mode must be local, glocal or swentry");
  if (mode.hits == Hits::single) throw Error("a search always allows several hits in a target");
  if (mode.mode == Mode::own) mode.mode = Mode::local;
  mode.hits = Hits::multi;
  mode.ambiguity = mode.ambiguity.value_or(Ambiguity::mean_score);
  return mode;
}

}  // namespace stripehmm::detail
