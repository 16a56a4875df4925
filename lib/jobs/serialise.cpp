#include "stripehmm/serialise.hpp"

#include <fmt/core.h>

#include "io/binary.hpp"
#include "stripehmm/error.hpp"

namespace stripehmm {
namespace {

using detail::binary::is;

constexpr std::string_view profile_line = "stripehmm profile 1\n";
constexpr std::string_view counts_line = "stripehmm counts 1\n";

// Any change here needs a new version in the lines above.
struct Layout {
  template <class T, class Each>
  static void fields(T& v, Each& each) {
    if constexpr (is<T, Profile>) {
      each(v.name, v.alphabet, v.match, v.transitions, v.insert, v.composition, v.swentry, v.swexit,
           v.own, v.calibration, v.annotation);
    } else if constexpr (is<T, BracketParameters>) {
      each(v.transitions, v.bm, v.bd, v.bz, v.zz, v.mw, v.ww, v.nn, v.cc, v.insert);
    } else if constexpr (is<T, Hmmer2Parameters>) {
      each(v.transitions, v.entry, v.exit, v.insert, v.background, v.null_loop, v.flanks);
    } else if constexpr (is<T, Annotation>) {
      each(v.accession, v.description, v.date, v.commands, v.other_lines, v.sequence_count,
           v.checksum, v.max_length, v.effective_sequence_count, v.gathering, v.trusted, v.noise,
           v.consensus, v.reference, v.mask, v.structure, v.map);
    } else if constexpr (is<T, Calibration>) {
      each(v.msv, v.viterbi, v.forward);
    } else if constexpr (is<T, ScoreDistribution>) {
      each(v.location, v.lambda);
    } else if constexpr (is<T, Cutoff>) {
      each(v.sequence, v.domain);
    } else if constexpr (is<T, Transitions>) {
      each(v.mm, v.mi, v.md, v.im, v.ii, v.dm, v.dd);
    } else if constexpr (is<T, Flanks>) {
      each(v.nn, v.nb, v.ec, v.ej, v.jj, v.jb, v.cc, v.ct);
    } else if constexpr (is<T, SummedCounts>) {
      each(v.counts, v.log_prob);
    } else {
      static_assert(is<T, Counts>);
      each(v.alphabet, v.match, v.insert, v.n_emissions, v.j_emissions, v.c_emissions,
           v.transitions, v.entry, v.exit, v.wing_entry, v.wing_exit, v.flanks);
    }
  }
};

template <class T>
T unpack(std::string_view what, std::string_view first_line, std::string_view bytes) {
  try {
    return detail::binary::unpack<Layout, T>(first_line, bytes);
  } catch (const detail::DamagedInput& damage) {
    throw Error(fmt::format("cannot read {} from bytes: {}", what, damage.cause));
  }
}

// Every user of counts takes all their sizes from the match table.
bool has_one_shape(const Counts& c) {
  const std::size_t nodes = c.match.rows(), letters = nodes > 0 ? letter_count(c.alphabet) : 0;
  const auto all_have = [](std::size_t size, const auto&... lists) {
    return ((lists.size() == size) && ...);
  };
  return c.match.columns() == letters && c.insert.columns() == letters &&
         c.insert.rows() == nodes &&
         all_have(letters, c.n_emissions, c.j_emissions, c.c_emissions) &&
         all_have(nodes, c.transitions, c.entry, c.exit, c.wing_entry, c.wing_exit);
}

}  // namespace

std::string serialise(const Profile& profile) {
  return detail::binary::pack<Layout>(profile_line, profile);
}

std::string serialise(const SummedCounts& sums) {
  return detail::binary::pack<Layout>(counts_line, sums);
}

Profile deserialise_profile(std::string_view bytes) {
  auto profile = unpack<Profile>("a profile", profile_line, bytes);
  validate(profile);
  return profile;
}

SummedCounts deserialise_counts(std::string_view bytes) {
  auto sums = unpack<SummedCounts>("a set of counts", counts_line, bytes);
  if (!has_one_shape(sums.counts)) {
    throw Error("cannot read a set of counts from bytes: its tables differ in size");
  }
  return sums;
}

}  // namespace stripehmm
