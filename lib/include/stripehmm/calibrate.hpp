// Where a profile's scores fall on random sequences, from which searches get P-values.
// Every function may be called from any thread, and gives the same answer each time.
#pragma once

#include <vector>

#include "stripehmm/export.hpp"
#include "stripehmm/model.hpp"
#include "stripehmm/profile.hpp"
#include "stripehmm/statistics.hpp"

namespace stripehmm {

/// The three STATS LOCAL lines, by HMMER's procedure and random numbers. It scores 100,000 random
/// residues, in about a millisecond for every 100 nodes. Throws Error for an invalid profile.
STRIPEHMM_API Calibration calibrate(const Profile& profile);

/// The tail of Forward scores in glocal or swentry mode, for which files have no line. It errs
/// towards high P-values. Throws Error as DomainFinder does.
STRIPEHMM_API ForwardTail calibrate_mode(const Profile& profile, const ModeOptions& mode);

/// The COMPO line: the mean of what the core emits, each state weighted by how often it is used.
STRIPEHMM_API std::vector<double> mean_composition(const Profile& profile);

}  // namespace stripehmm
