// A library with the files that `hmmpress` leaves beside it, in their layout since HMMER 3.1.
// `.h3f` has each profile's MSV table. The profiles themselves come from the text, or from `.h3m`
// if there is none: some libraries are shipped pressed alone.
//
// The pressed files keep no checksum of the text, and a copy or `touch` gives them any time. So
// each record of `.h3f` must also agree with its profile's heading in the text. The calibration and
// the composition there are computed from all of the emissions, and stand for a checksum of them.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "io/file_window.hpp"
#include "io/library_text.hpp"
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

  std::string name;
  std::size_t length = 0, vectors = 0;
  int offset = 0, entry_cost = 0;
  AlignedVector<std::uint8_t> costs;  ///< [row][vectors][lanes], striped.
  ScoreDistribution msv;
  std::array<float, 20> composition{};
  std::uint64_t profile_position = 0;  ///< In `.h3m`.
};

/// Its calls throw Error at a fault in the files, where they disagree with the text, and at a
/// profile with no calibration.
class PressedLibrary {
 public:
  /// Nothing unless the files are there, and the text is gone or is older and of their alphabet.
  static std::optional<PressedLibrary> open(const Source& source);

  Alphabet alphabet() const { return alphabet_; }
  bool has_text() const { return text_.has_value(); }
  std::size_t estimated_nodes() const;

  /// Steps to the next profile, and gives its filter until the next step. Gives null at the end.
  const PressedFilter* next();

  /// Whether that profile has a cutoff line: 0 is GA, 1 TC and 2 NC.
  bool has_cutoff(int line);

  /// That profile. From `.h3m` it has the numbers that its text had, and the annotation that a
  /// search shows, but no SWENTRY or SWEXIT.
  Profile profile();

  /// All the profiles of a library with no text, from the start.
  std::vector<Profile> profiles();

 private:
  class Cursor;

  explicit PressedLibrary(const std::string& path)
      : filters_(path + ".h3f"), profiles_(path + ".h3m") {}

  void read_filter();
  Profile read_profile(Cursor& cursor) const;

  FileWindow filters_, profiles_;
  std::optional<LibraryText> text_;
  Alphabet alphabet_ = Alphabet::amino;

  std::uint64_t position_ = 0;  // Of the next record of `.h3f`.
  PressedFilter filter_;
  std::optional<ProfileHeading> heading_;  // In the text.
};

}  // namespace stripehmm::detail
