// What jobs read. A copy shares the data, so a job can own its inputs at no cost.
#pragma once

#include <nanobind/nanobind.h>

#include <functional>
#include <memory>
#include <numeric>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

#include "stripehmm/search.hpp"
#include "task.hpp"

namespace stripehmm::python {

/// Profiles side by side, or a run of them. Never empty, but for a run.
struct Library {
  explicit Library(std::vector<Profile> all)
      : owner(std::make_shared<const std::vector<Profile>>(std::move(all))), profiles(*owner) {}
  explicit Library(const std::shared_ptr<const PreparedLibrary>& all)
      : owner(all, &all->profiles()), profiles(*owner), prepared(all) {}

  Alphabet alphabet() const { return owner->front().alphabet; }
  std::size_t nodes() const {
    return std::transform_reduce(profiles.begin(), profiles.end(), std::size_t{0}, std::plus{},
                                 std::mem_fn(&Profile::length));
  }

  std::shared_ptr<const std::vector<Profile>> owner;
  std::span<const Profile> profiles;
  std::shared_ptr<const PreparedLibrary> prepared;  ///< May be null. A run or a pickle has none.
};

/// Sequences that are already encoded.
struct Sequences {
  Sequences(Alphabet their_alphabet, std::vector<Sequence> sequences);

  Alphabet alphabet;
  std::shared_ptr<const std::vector<Sequence>> all;
  std::size_t bytes = 0;  ///< Of their memory.
};

/// The sequences of one job, and what that job has to say about them.
class Input {
 public:
  Input(std::variant<Source, Sequences> data, const nb::dict& options);

  /// Each throws Error for sequences that are encoded in another alphabet. The result must not
  /// outlive every copy of the input.
  SequenceReader open(std::optional<Alphabet> alphabet,
                      std::size_t block_bytes = SequenceOptions{}.block_bytes) const;
  Database database(Alphabet alphabet) const;

  /// Of reading the sequences, and comparing them with this many nodes.
  Effort effort(std::size_t nodes) const;

  std::vector<std::string>& warnings() const { return *warnings_; }

 private:
  std::variant<Source, Sequences> data_;
  SequenceOptions options_;
  std::shared_ptr<std::vector<std::string>> warnings_;
};

/// Of reading it. That of a pipe is not known, since it may never end.
Effort effort_of(const Source& source);

/// FASTA text of records, each of them residues or (name, description, residues). So sequences
/// from Python obey the rules of files. A record that FASTA cannot hold throws Error or, if there
/// is a list `skipped`, adds its message to that.
Source source_of_records(const nb::list& records, std::optional<nb::list> skipped = {});

}  // namespace stripehmm::python
