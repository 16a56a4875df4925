#include "jobs/pair_stream.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "io/text.hpp"
#include "stripehmm/error.hpp"

namespace stripehmm::detail {
namespace {

std::shared_ptr<const ProfileBlock> share(std::optional<ProfileBlock> block) {
  return block ? std::make_shared<const ProfileBlock>(std::move(*block)) : nullptr;
}

bool is_pipe(const Source& source) {
  std::error_code error;
  return !source.text() &&
         (source.is_standard_input() || !std::filesystem::is_regular_file(source.path(), error));
}

const Source& require_one_pipe(const Source& profiles, const Source& sequences) {
  if (profiles.is_standard_input() && sequences.is_standard_input()) {
    throw Error("the profiles and the sequences cannot both come from standard input");
  }
  return profiles;
}

}  // namespace

const SequenceBatch& SharedBatch::get() {
  return batch_.get([&] {
    if (fault_) std::rethrow_exception(fault_);  // Parsing uses the text up, so it has one try.
    try {
      return block_ ? std::move(*block_).parse() : SequenceBatch{};
    } catch (...) {
      fault_ = std::current_exception();
      throw;
    }
  });
}

std::span<const Residues> SharedBatch::reversed() {
  return reversed_.get([&] {
    other_strands_.clear();
    for (const Residues residues : get().residues) {
      // A final stop marks the record's end, on either strand.
      const std::size_t marks =
          !residues.empty() && residues.back() == stop_code(Alphabet::dna) ? 1 : 0;
      auto& other = other_strands_.emplace_back(reverse_complement(residues));
      std::rotate(other.begin(), other.begin() + static_cast<std::ptrdiff_t>(marks), other.end());
    }
    return std::vector<Residues>(other_strands_.begin(), other_strands_.end());
  });
}

PairStream::PairStream(const Source& profiles, const Source& sequences,
                       const SequenceOptions& options, std::size_t window_bytes)
    : profile_source_(require_one_pipe(profiles, sequences)),
      profiles_(profiles),
      profile_(share(profiles_.next_block())),
      piped_(is_pipe(profiles)),
      kept_{profile_},
      sequences_(sequences, profile_->parse().alphabet, options),
      window_bytes_(window_bytes) {
  following_ = next_profile();
}

Profile PairStream::parse(const ProfileBlock& block) const {
  Profile profile = block.parse();
  if (letter_count(profile.alphabet) != letter_count(alphabet())) {
    Place{block.file, block.first_line, "profile", profile.name}.fail(
        fmt::format("its alphabet is {}, but the first profile's is {}", name(profile.alphabet),
                    name(alphabet())));
  }
  return profile;
}

// The one after `profile_`, or null.
PairStream::ProfileText PairStream::next_profile() {
  if (replaying_) return profile_number_ + 1 < kept_.size() ? kept_[profile_number_ + 1] : nullptr;
  ProfileText next = share(profiles_.next_block());
  if (next && piped_ && (profile_number_ == 0 || sequences_remain())) kept_.push_back(next);
  return next;
}

void PairStream::rewind_profiles() {
  replaying_ = piped_;
  if (!replaying_) profiles_ = ProfileReader(profile_source_);
  profile_number_ = 0;
  profile_ = replaying_ ? kept_.front() : share(profiles_.next_block());
  following_ = next_profile();
}

bool PairStream::sequences_remain() {
  if (!ahead_) ahead_ = sequences_.next_block();
  return ahead_.has_value();
}

// The window's next block for `profile_`, or null. The first profile fills the window as it goes.
std::shared_ptr<SharedBatch> PairStream::next_block() {
  if (profile_number_ > 0) return position_ < window_.size() ? window_[position_] : nullptr;
  // A lone profile has one endless window, and keeps none of it.
  const bool full = following_ && filled_bytes_ >= window_bytes_;
  if (position_ > 0 && full) return nullptr;
  if (!sequences_remain() && position_ > 0) return nullptr;
  auto block = std::make_shared<SharedBatch>(std::exchange(ahead_, std::nullopt));
  filled_bytes_ += block->bytes();
  if (following_) window_.push_back(block);
  return block;
}

std::optional<Pair> PairStream::next() {
  for (;; position_ = 0) {
    if (std::shared_ptr<SharedBatch> block = next_block()) {
      return Pair{profile_, std::move(block), position_++ == 0, profile_number_ == 0};
    }
    if (following_) {
      ++profile_number_;
      profile_ = following_;
      following_ = next_profile();
      continue;
    }
    window_.clear();
    filled_bytes_ = 0;
    if (!sequences_remain()) return std::nullopt;
    rewind_profiles();
  }
}

}  // namespace stripehmm::detail
