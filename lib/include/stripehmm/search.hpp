// Whole searches: profiles against a database, with the stages and the answers of HMMER's. See
// docs/search.md. Results do not depend on the number of threads. The sequences are read once, so
// they may come from a pipe, and are never all in memory. Threads may share the profiles and the
// sequences of any call. A search takes time in proportion to all nodes times all residues.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "stripehmm/export.hpp"
#include "stripehmm/hits.hpp"
#include "stripehmm/isa.hpp"
#include "stripehmm/model.hpp"
#include "stripehmm/sequence.hpp"
#include "stripehmm/sequence_reader.hpp"
#include "stripehmm/source.hpp"

namespace stripehmm {

namespace detail {
class Engine;
}  // namespace detail

/// The highest P-value that passes each filter: HMMER's F1, F2 and F3.
struct FilterLimits {
  double msv = 0.02, viterbi = 1e-3, forward = 1e-5;
  bool bias = true;  ///< Whether they allow for biased composition.

  bool operator==(const FilterLimits&) const = default;
};

/// Passes every target, as `hmmsearch --max` does.
inline constexpr FilterLimits no_filters{.msv = 1, .viterbi = 1, .forward = 1, .bias = false};

/// All that the results depend on.
struct SearchSettings {
  ModeOptions mode{.mode = Mode::local};  ///< Local, glocal or swentry.
  FilterLimits filters;
  Thresholds thresholds;
  bool null2 = true;
  bool alignments = true;  ///< Whether domains get their AlignmentText.
  std::uint32_t seed = 42;

  bool operator==(const SearchSettings&) const = default;
};

struct SearchOptions : SearchSettings {
  std::size_t threads = 1;
  Isa isa = widest_isa();
  /// Gets the number of sequences done, many times a second, on one thread at a time. An exception
  /// from it ends the search and reaches the caller.
  std::function<void(std::uint64_t)> progress;
};

struct SequenceFile {
  Source source;
  SequenceOptions options;
};

/// A file, or sequences in memory that are encoded in the profiles' alphabet.
using Database = std::variant<SequenceFile, std::span<const Sequence>>;

/// Profiles that are prepared once for many calls, which then give the same results sooner. It
/// never changes, its copies share their tables, and threads may share it. It keeps every table
/// that a call has needed: up to about 3 kB a node, for a profile that has had a hit.
class STRIPEHMM_API PreparedLibrary {
 public:
  /// The tables depend on `options.mode`, `options.filters.msv` and `options.isa`, so a call with
  /// other values of those throws Error. Its other options are free. Takes time in proportion to
  /// the nodes, on `options.threads`, and tells `options.progress` 0. Throws as `search` does.
  explicit PreparedLibrary(std::vector<Profile> profiles, const SearchOptions& options = {});

  const std::vector<Profile>& profiles() const { return *profiles_; }

  /// For the library's own use.
  const detail::Engine& engine() const { return *engine_; }

 private:
  std::shared_ptr<const std::vector<Profile>> profiles_;
  std::shared_ptr<const detail::Engine> engine_;
};

/// As `hmmsearch`: a result for each profile, in order. A profile with no calibration is calibrated
/// first. Throws Error for bad input, settings out of range and profiles of several alphabets; and,
/// before any search, for profiles that lack the cutoff that the thresholds ask for.
STRIPEHMM_API std::vector<QueryResult> search(std::span<const Profile> profiles,
                                              const Database& database,
                                              const SearchOptions& options = {});
STRIPEHMM_API std::vector<QueryResult> search(const PreparedLibrary& library,
                                              const Database& database,
                                              const SearchOptions& options = {});

/// As `hmmscan`: hands `take` a result for each sequence, in order, on one thread at a time. Throws
/// as `search` does.
STRIPEHMM_API void scan(std::span<const Profile> profiles, const Database& queries,
                        const SearchOptions& options,
                        const std::function<void(QueryResult&)>& take);
STRIPEHMM_API void scan(const PreparedLibrary& library, const Database& queries,
                        const SearchOptions& options,
                        const std::function<void(QueryResult&)>& take);

/// The same, from the library's file. For a few queries it reads only the profiles that they may
/// hit, if the files of `hmmpress` lie beside it, are newer, and agree with every profile's
/// heading.
STRIPEHMM_API void scan(const Source& library, const Database& queries,
                        const SearchOptions& options,
                        const std::function<void(QueryResult&)>& take);

inline constexpr std::uint64_t max_file_parts = 10'000'000;

/// The `index`th, from 1, of the `count` parts of a file, which its size stands for.
struct FilePart {
  std::uint64_t file_bytes = 0, count = 1, index = 1;
  std::uint64_t digest = 0;  ///< Of its records' headers and residues; 0 if unknown or empty.

  bool operator==(const FilePart&) const = default;
};

/// A search of one part of a database, before the thresholds, which depend on the whole.
struct Shard {
  SearchSettings settings;
  std::uint32_t profile_checksum = 0;
  std::vector<QueryResult> results;
  std::vector<FilePart> parts;  ///< What was searched, for `merge` and `finish` to check.

  bool operator==(const Shard&) const = default;
};

/// `search`, for one part of a database. It sets no `parts`, so the caller must merge each once.
STRIPEHMM_API Shard search_shard(std::span<const Profile> profiles, const Database& part,
                                 const SearchOptions& options = {});
STRIPEHMM_API Shard search_shard(const PreparedLibrary& library, const Database& part,
                                 const SearchOptions& options = {});

/// The same for part `index`, from 1, of the `count` parts of a file, and it sets `parts`. A file
/// of several parts must be plain FASTA, and their ranges replace `file.options.range`.
STRIPEHMM_API Shard search_file_part(std::span<const Profile> profiles, SequenceFile file,
                                     std::uint64_t index, std::uint64_t count,
                                     const SearchOptions& options = {});

/// Adds a part that follows those in `whole`. Their order decides only `Hit::index`, and so the
/// order of hits with the same name and score. Throws Error, and changes nothing, if the two have
/// other profiles or settings, or share one of their `parts`.
STRIPEHMM_API void merge(Shard& whole, Shard part);

/// What `search` gives for all the parts together. Throws Error if one of a file's `parts` is
/// missing or repeated. Nothing shows that a whole file is missing.
STRIPEHMM_API std::vector<QueryResult> finish(Shard whole);

/// A shard as bytes that are the same on every machine, with a version and a checksum.
STRIPEHMM_API std::string serialise(const Shard& shard);

/// Reads what `serialise` gave. Throws Error if it is damaged, or of a later version.
STRIPEHMM_API Shard read_shard(const Source& source);

}  // namespace stripehmm
