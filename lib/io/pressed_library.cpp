#include "io/pressed_library.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstring>
#include <numbers>
#include <utility>

#include "stripehmm/limits.hpp"

namespace stripehmm::detail {
namespace {

constexpr std::uint32_t filter_magic = 0xb3e6e6f3, profile_magic = 0xe8ededba;
constexpr std::array alphabets{Alphabet::rna, Alphabet::dna, Alphabet::amino};  // From 1.

// The bits that say which fields a profile has.
enum Field {
  description = 1,
  reference = 2,
  structure = 3,
  map = 8,
  accession = 9,
  first_cutoff = 10,
  accessibility = 13,
  composition = 14,
  consensus = 16,
  mask = 17
};

struct FilterHeader {
  std::uint32_t magic, length, alphabet, name_length;
};

struct ProfileHeader {
  std::uint32_t magic, fields, length, alphabet;

  bool has(int field) const { return (fields >> field & 1) != 0; }
};

void require(bool holds) {
  if (!holds) throw Error("the pressed files are damaged, or a profile has no calibration");
}

// The text's number, from the float nearest to it.
double decimal(float value) {
  std::array<char, 32> text{};
  double result = 0;
  std::from_chars(text.begin(), std::to_chars(text.begin(), text.end(), value).ptr, result);
  return result;
}

// The text's probability: minus its log has five decimals, which a float keeps apart.
double probability(float value) {
  if (!(value > 0)) return 0;
  const double nats = std::log(static_cast<double>(value));
  return std::min(1.0, value * (1 + (std::rint(nats * 1e5) * 1e-5 - nats)));
}

// A new text from an archive has an old modification time, and copying a folder gives its stale
// files new change times. So both must be later.
bool is_newer(const struct stat& a, const struct stat& b) {
  const auto time = [](const timespec& t) { return std::pair(t.tv_sec, t.tv_nsec); };
  return time(a.st_ctim) > time(b.st_ctim) && time(a.st_mtim) >= time(b.st_mtim);
}

// A cost is the offset less the score, in whole thirds of a bit, and stops at 255.
bool same_first_node(const PressedFilter& filter, const ProfileHeading& heading) {
  const std::span<const double> background = standard_background(heading.profile.alphabet);
  for (std::size_t a = 0; a < background.size(); ++a) {
    const double nats = heading.first_match_nats[a] + std::log(background[a]);
    const double cost = std::min(255.0, filter.offset + nats * 3 / std::numbers::ln2);
    if (std::abs(cost - filter.costs[a * filter.vectors * PressedFilter::lanes]) > 0.501)
      return false;
  }
  return true;
}

// The text has five decimals at most, and the filter has floats.
bool agree(const PressedFilter& filter, const ProfileHeading& heading) {
  const auto near = [](double a, double b) { return a == b || std::abs(a - b) < 4e-6; };
  const auto is_nats_of = [&](double nats, float p) { return near(nats, -std::log(p)); };
  const std::vector<double>& composition = heading.composition_nats;
  return filter.name == heading.profile.name && filter.length == heading.length && heading.msv &&
         near(filter.msv.location, heading.msv->location) &&
         near(filter.msv.lambda, heading.msv->lambda) &&
         std::equal(composition.begin(), composition.end(), filter.composition.begin(),
                    is_nats_of) &&
         same_first_node(filter, heading);
}

}  // namespace

class PressedLibrary::Cursor {
 public:
  Cursor(FileWindow& file, std::uint64_t start) : position(start), file_(file) {}

  template <class T>
  T read() {
    T value{};
    std::memcpy(&value, take(sizeof value).data(), sizeof value);
    return value;
  }

  template <class Vector>
  void read(Vector& values, std::size_t count) {
    const std::string_view bytes = take(count * sizeof values[0]);
    values.resize(count);
    std::memcpy(values.data(), bytes.data(), bytes.size());
  }

  // Text after its size, which counts a final zero.
  std::string text() {
    const std::string_view bytes = take(read<std::uint32_t>());
    return std::string(bytes.substr(0, bytes.find('\0')));
  }

  // A character for each node, between two that mean nothing.
  std::string column(std::size_t length) { return std::string(take(length + 2).substr(1, length)); }

  std::vector<double> probabilities(std::size_t count) {
    std::vector<float> values;
    read(values, count);
    std::vector<double> result(count);
    std::ranges::transform(values, result.begin(), probability);
    return result;
  }

  std::string_view take(std::size_t size) {
    const std::string_view bytes = file_.view(position, size);
    require(bytes.size() == size);
    position += size;
    return bytes;
  }

  std::uint64_t position;

 private:
  FileWindow& file_;
};

std::optional<PressedLibrary> PressedLibrary::open(const Source& source) {
  if (source.text() || source.is_standard_input()) return std::nullopt;
  PressedLibrary library(source.path());
  if (!library.filters_ || !library.profiles_) return std::nullopt;
  try {
    const auto header = Cursor(library.filters_, 0).read<FilterHeader>();
    if (header.magic != filter_magic || header.alphabet - 1 >= alphabets.size())
      return std::nullopt;
    library.alphabet_ = alphabets[header.alphabet - 1];
    struct stat text {};
    if (::stat(source.path().c_str(), &text) != 0) return library;
    // Opening a named pipe here would take it from the reader that follows.
    if (!S_ISREG(text.st_mode) || !is_newer(library.filters_.status(), text)) return std::nullopt;
    const auto first = LibraryText(FileWindow(source.path())).next();
    if (!first || first->profile.alphabet != library.alphabet_) return std::nullopt;
  } catch (const Error&) {
    return std::nullopt;
  }
  library.text_.emplace(FileWindow(source.path()));
  return library;
}

std::size_t PressedLibrary::estimated_nodes() const {
  return profiles_.size() / (sizeof(float) * (2 * letter_count(alphabet_) + 7));
}

const PressedFilter* PressedLibrary::next() {
  const bool more = position_ < filters_.size();
  if (more) read_filter();
  if (text_) {
    heading_ = text_->next();
    require(more ? heading_ && heading_->profile.alphabet == alphabet_ && agree(filter_, *heading_)
                 : !heading_);
  } else if (!more) {  // A file cut between two records shows only by the other.
    Cursor last(profiles_, filter_.profile_position);
    read_profile(last);
    require(last.position == profiles_.size());
  }
  return more ? &filter_ : nullptr;
}

void PressedLibrary::read_filter() {
  struct [[gnu::packed]] Constants {
    std::int32_t max_length;
    std::uint8_t entry_cost, exit_cost, move_cost;
    float scale;
    std::uint8_t base, offset;
  };
  struct [[gnu::packed]] Tail {
    float mu, lambda, other_statistics[4];
    std::uint64_t profile_position, other_positions[2];
    float composition[20];
    std::uint32_t magic;
  };
  constexpr std::size_t extra_ssv_vectors = 17;
  const std::size_t rows = code_count(alphabet_) + 2;

  PressedFilter& filter = filter_;
  Cursor cursor(filters_, position_);
  const auto header = cursor.read<FilterHeader>();
  require(header.magic == filter_magic && header.length >= 1 &&
          header.length <= max_profile_length && header.alphabet - 1 < alphabets.size() &&
          alphabets[header.alphabet - 1] == alphabet_);
  filter.length = header.length;
  filter.vectors = std::max<std::size_t>(2, (filter.length - 1) / PressedFilter::lanes + 1);
  filter.name = cursor.take(header.name_length);
  ++cursor.position;
  const auto constants = cursor.read<Constants>();
  filter.offset = constants.offset;
  filter.entry_cost = constants.entry_cost;
  cursor.position += rows * (filter.vectors + extra_ssv_vectors) * PressedFilter::lanes;
  cursor.read(filter.costs, rows * filter.vectors * PressedFilter::lanes);
  const auto tail = cursor.read<Tail>();
  require(tail.magic == filter_magic && tail.lambda > 0);
  filter.msv = {tail.mu, tail.lambda};
  for (std::size_t a = 0; a < filter.composition.size(); ++a) {
    filter.composition[a] = tail.composition[a];
  }
  filter.profile_position = tail.profile_position;
  position_ = cursor.position;
}

bool PressedLibrary::has_cutoff(int line) {
  if (!heading_) {
    return Cursor(profiles_, filter_.profile_position)
        .read<ProfileHeader>()
        .has(first_cutoff + line);
  }
  const Annotation& notes = heading_->profile.annotation;
  return std::array{notes.gathering, notes.trusted, notes.noise}.at(line).has_value();
}

Profile PressedLibrary::profile() {
  if (text_) return text_->profile();
  Cursor cursor(profiles_, filter_.profile_position);
  return read_profile(cursor);
}

std::vector<Profile> PressedLibrary::profiles() {
  std::vector<Profile> all;
  for (position_ = 0; next();) all.push_back(profile());
  return all;
}

Profile PressedLibrary::read_profile(Cursor& cursor) const {
  const std::size_t M = filter_.length, K = letter_count(alphabet_);
  const auto header = cursor.read<ProfileHeader>();
  require(header.magic == profile_magic && header.length == M);

  Profile profile{.alphabet = alphabet_, .match = Grid<double>(M + 1, K)};
  std::ranges::copy(cursor.probabilities(M * K), profile.match[1].data());
  cursor.position += (M + 1) * K * sizeof(float);  // Inserts, which are never scored.
  const std::vector<double> t = cursor.probabilities(7 * (M + 1));
  for (std::size_t n = 0; n < t.size(); n += 7) {
    profile.transitions.push_back(
        {t[n], t[n + 1], t[n + 2], t[n + 3], t[n + 4], t[n + 5], t[n + 6]});
  }

  Annotation& notes = profile.annotation;
  profile.name = cursor.text();
  if (header.has(accession)) notes.accession = cursor.text();
  if (header.has(description)) notes.description = cursor.text();
  if (header.has(reference)) notes.reference = cursor.column(M);
  if (header.has(mask)) notes.mask = cursor.column(M);
  if (header.has(consensus)) notes.consensus = cursor.column(M);
  if (header.has(structure)) notes.structure = cursor.column(M);
  if (header.has(accessibility)) cursor.column(M);
  cursor.text();                                         // The commands.
  cursor.position += 12;                                 // NSEQ, EFFN and MAXL.
  cursor.text();                                         // The date.
  cursor.position += 4 * (header.has(map) ? M + 2 : 1);  // The map and the checksum.

  const auto numbers = cursor.read<std::array<float, 12>>();
  const auto pair = [&]<class Pair>(std::size_t n) {
    return Pair{decimal(numbers[2 * n]), decimal(numbers[2 * n + 1])};
  };
  const auto distribution = [&](std::size_t n) { return pair.operator()<ScoreDistribution>(n); };
  profile.calibration = {distribution(0), distribution(1), distribution(2)};
  if (header.has(first_cutoff)) notes.gathering = pair.operator()<Cutoff>(3);
  if (header.has(first_cutoff + 1)) notes.trusted = pair.operator()<Cutoff>(4);
  if (header.has(first_cutoff + 2)) notes.noise = pair.operator()<Cutoff>(5);
  if (header.has(composition)) profile.composition = cursor.probabilities(K);
  validate(profile);
  return profile;
}

}  // namespace stripehmm::detail
