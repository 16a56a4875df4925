// Input past these limits is refused.
#pragma once

#include <cstddef>

namespace stripehmm {

inline constexpr std::size_t max_profile_length = 100'000;
inline constexpr std::size_t max_sequence_length = 2'000'000'000;
/// In bytes: a sequence's residues with their gaps, spaces and line ends.
inline constexpr std::size_t max_sequence_bytes = 2'125'000'000;
/// In bytes: a line of a profile, or a sequence's header. A line of residues may hold them all.
inline constexpr std::size_t max_line_length = std::size_t{16} << 20;
/// In bytes: the text of one profile. The longest that HMMER3 can write is under 50 MB.
inline constexpr std::size_t max_profile_bytes = std::size_t{128} << 20;
inline constexpr std::size_t max_header_lines = 100'000;
inline constexpr std::size_t max_threads = 1024;
/// The paths of one sequence in a table of `decode_sequences`.
inline constexpr std::size_t max_samples = 1'000'000;

}  // namespace stripehmm
