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

  bool is_shard() const { return shard_path_.has_value(); }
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

// "I/N", as its index and its count.
FilePart parse_part(const std::string& text) {
  const std::size_t slash = text.find('/');
  if (slash == std::string::npos) throw UsageError("expected I/N");
  const auto count = parse_number<std::uint64_t>(text.substr(slash + 1), 1, max_file_parts);
  return {.count = count, .index = parse_number<std::uint64_t>(text.substr(0, slash), 1, count)};
}

}  // namespace

int search_command(Arguments& arguments) {
  ShardOrHits outputs(arguments);
  SearchArguments given(arguments, "--tformat");
  FilePart part;
  arguments.on_option("--part", "I/N", "Search only the Ith of N parts of a plain FASTA file",
                      [&](const std::string& text) { part = parse_part(text); });
  arguments.parse();
  given.settle();
  given.options.alignments = outputs.needs_alignments();
  outputs.open({given.profiles, given.sequences}, given.profiles, given.sequences);

  const std::vector<Profile> profiles = read_profiles(given.profiles, given.options.threads);
  const SequenceFile database{given.sequences, given.sequence_options};
  Shard shard = outputs.is_shard() || part.count > 1
                    ? search_file_part(profiles, database, part.index, part.count, given.options)
                    : search_shard(profiles, database, given.options);
  if (!outputs.is_shard()) shard.parts.clear();  // One part alone is what was asked for.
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
      throw Error(fmt::format("cannot add {} to {}{}: {}", path, paths.front(),
                              seen.size() > 2 ? " and the others before it" : "", mismatch.what()));
    }
  }
  outputs.write(std::move(whole).value(), threads);
  return 0;
}

}  // namespace stripehmm::cli
