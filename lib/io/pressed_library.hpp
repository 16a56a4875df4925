// Two of the files that `hmmpress` leaves beside a library, in their layout since HMMER 3.1: `.h3f`
// has each profile's MSV table, and `.h3m` the profile itself. At any fault in them the caller
// reads the text instead, if there is one: some libraries are shipped pressed alone.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "io/descriptor.hpp"
#include "stripehmm/profile.hpp"
#include "stripehmm/source.hpp"
#include "support/aligned.hpp"

namespace stripehmm::detail {

/// One record of `.h3f`.
struct PressedFilter {
  static constexpr std::size_t lanes = 16;

  /// HMMER's codes have a gap between the letters and the rest.
  static Code row_of(Alphabet alphabet, Code code) {
    return code + (code >= letter_count(alphabet));
  }

  std::size_t length = 0, vectors = 0;
  int offset = 0, entry_cost = 0;
  AlignedVector<std::uint8_t> costs;  ///< [row][vectors][lanes], striped.
  ScoreDistribution msv;
  std::uint64_t profile_position = 0;
};

/// Its calls throw Error at a fault in the files, and at a profile with no calibration.
class PressedLibrary {
 public:
  /// Nothing unless both files are there, and the text is gone or is as when they were written.
  static std::optional<PressedLibrary> open(const Source& text);

  Alphabet alphabet() const { return alphabet_; }
  bool has_text() const { return has_text_; }
  std::size_t estimated_nodes() const;

  /// Reads the next record into `filter`. Gives false at the end.
  bool next(PressedFilter& filter);

  /// Whether the profile has a cutoff line: 0 is GA, 1 TC and 2 NC.
  bool has_cutoff(const PressedFilter& filter, int line) const;

  /// With the numbers that its text has, and the annotation that a search shows.
  Profile profile(const PressedFilter& filter) const;

  /// All of them, from the start.
  std::vector<Profile> profiles();

 private:
  struct File {
    Descriptor descriptor;
    std::uint64_t size = 0;
  };
  class Cursor;

  Profile read_profile(Cursor& cursor, std::size_t length) const;

  File filters_, profiles_;
  Alphabet alphabet_ = Alphabet::amino;
  std::uint64_t position_ = 0;
  bool has_text_ = false;
};

}  // namespace stripehmm::detail
