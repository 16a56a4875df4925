// For a few queries, reading a library's text takes far longer than scanning it. A pressed library
// says which profiles are worth reading.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "io/pressed_library.hpp"
#include "stripehmm/search.hpp"

namespace stripehmm::detail {

/// Past this many residues of queries, nearly every profile would be on the list.
inline constexpr std::size_t most_shortlist_residues = 20'000;

/// Some of a library's profiles, in order.
struct Shortlist {
  std::vector<Profile> profiles;
  std::vector<std::uint64_t> indices;  ///< In the library.
  StageCounts library;                 ///< Its profiles and nodes in all.
};

/// The first profile, and all for which a query may pass the MSV filter. Gives nothing if the
/// pressed files cannot stand in for the text.
std::optional<Shortlist> shortlist(PressedLibrary& library, std::span<const Residues> queries,
                                   const SearchSettings& settings);

}  // namespace stripehmm::detail
