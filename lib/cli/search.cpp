#include "stripehmm/search.hpp"

#include <fmt/core.h>

#include <filesystem>
#include <set>

#include "commands.hpp"
#include "common.hpp"
#include "hit_outputs.hpp"
#include "search_options.hpp"
#include "stripehmm/error.hpp"
#include "stripehmm/profile_reader.hpp"

namespace stripehmm::cli {
namespace {

// --shard, which takes the place of the other outputs.
class ShardOrHits {
 public:
  explicit ShardOrHits(Arguments& arguments) : hits_(arguments, Job::search) {
    arguments.option("--shard", "FILE", shard_path_, "Write only this, for `stripehmm merge`");
  }

  bool needs_alignments() const { return hits_.needs_alignments(); }

  void open(const std::vector<std::string>& inputs, std::string queries, std::string targets) {
    if (!shard_path_) return hits_.open(inputs, std::move(queries), std::move(targets));
    if (hits_.any_named()) throw UsageError("with --shard, give the other outputs to `merge`");
    shard_file_.emplace(*shard_path_, inputs);
  }

  void write(Shard shard, std::size_t threads) {
    if (shard_file_) {
      shard_file_->write(serialise(shard));
      return shard_file_->commit();
    }
    const SearchSettings settings = shard.settings;
    hits_.write(finish(std::move(shard)), settings, threads);
    hits_.commit();
  }

 private:
  HitOutputs hits_;
  std::optional<std::string> shard_path_;
  std::optional<OutputFile> shard_file_;
};

// Part "I/N" of a file.
FilePart parse_part(const std::string& part, const std::string& path) {
  const std::size_t slash = part.find('/');
  const auto number = [&](const std::string& text) -> std::uint64_t {
    const bool digits = !text.empty() && text.size() < 8 &&
                        text.find_first_not_of("0123456789") == std::string::npos;
    return digits ? parse_number<std::uint32_t>(text) : 0;
  };
  const std::uint64_t index = number(part.substr(0, slash));
  const std::uint64_t count = slash == std::string::npos ? 0 : number(part.substr(slash + 1));
  if (index < 1 || index > count)
    throw UsageError("--part " + part + ": expected I/N, with I from 1 to N");
  std::error_code error;
  const std::uint64_t size = std::filesystem::file_size(path, error);
  if (error) throw Error(fmt::format("{}: --part needs a plain file: {}", path, error.message()));
  return {size, count, index};
}

ByteRange range_of(const FilePart& part) {
  const std::uint64_t step = part.file_bytes / part.count + 1;
  return {(part.index - 1) * step, part.index * step};
}

}  // namespace

int search_command(Arguments& arguments) {
  ShardOrHits outputs(arguments);
  SearchArguments given(arguments, "--tformat");
  std::optional<std::string> part;
  arguments.option("--part", "I/N", part, "Search only the Ith of N parts of a plain FASTA file");
  arguments.parse();
  given.settle();
  const FilePart file_part = part ? parse_part(*part, given.sequences) : FilePart{};
  if (part) given.sequence_options.range = range_of(file_part);
  given.options.alignments = outputs.needs_alignments();
  outputs.open({given.profiles, given.sequences}, given.profiles, given.sequences);

  const std::vector<Profile> profiles = read_profiles(given.profiles, given.options.threads);
  const SequenceFile database{given.sequences, given.sequence_options};
  Shard shard = search_shard(profiles, database, given.options);
  if (part && arguments.given("--shard")) shard.parts = {file_part};
  outputs.write(std::move(shard), given.options.threads);
  return 0;
}

int scan_command(Arguments& arguments) {
  HitOutputs outputs(arguments, Job::scan);
  SearchArguments given(arguments, "--qformat");
  arguments.parse();
  given.settle();
  given.options.alignments = outputs.needs_alignments();
  outputs.open({given.profiles, given.sequences}, given.sequences, given.profiles);

  constexpr std::size_t results_at_once = 4096;  // Enough for many threads to format.
  std::vector<QueryResult> results;
  scan(Source(given.profiles), SequenceFile{given.sequences, given.sequence_options}, given.options,
       [&](QueryResult& result) {
         results.push_back(std::move(result));
         if (results.size() < results_at_once) return;
         outputs.write(results, given.options, given.options.threads);
         results.clear();
       });
  outputs.write(results, given.options, given.options.threads);
  outputs.commit();
  return 0;
}

int merge_command(Arguments& arguments) {
  std::vector<std::string> paths;
  arguments.positional("SHARDS", paths, "From `stripehmm search --shard`, in the database's order");
  std::size_t threads = 1;
  add_threads(arguments, threads);
  ShardOrHits outputs(arguments);
  arguments.parse();
  outputs.open(paths, "-", fmt::format("{} shard{}", paths.size(), paths.size() > 1 ? "s" : ""));

  std::set<std::filesystem::path> seen;
  std::optional<Shard> whole;
  for (const std::string& path : paths) {
    std::error_code error;
    const std::filesystem::path place = std::filesystem::canonical(path, error);
    if (!seen.insert(error ? std::filesystem::path(path) : place).second) {
      throw UsageError(path + " is given twice");
    }
    Shard shard = read_shard(path);
    if (!whole) {
      whole = std::move(shard);
      continue;
    }
    try {
      merge(*whole, std::move(shard));
    } catch (const Error& mismatch) {
      throw Error(fmt::format("{} and {}: {}", paths.front(), path, mismatch.what()));
    }
  }
  outputs.write(std::move(whole).value(), threads);
  return 0;
}

}  // namespace stripehmm::cli
