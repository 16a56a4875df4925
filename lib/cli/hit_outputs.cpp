#include "hit_outputs.hpp"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <ctime>
#include <filesystem>
#include <limits>

namespace stripehmm::cli {
namespace {

constexpr std::size_t least_width = 120,
                      most_width = std::numeric_limits<int>::max();  // As in HMMER.

std::string one_line(std::string text) {
  std::ranges::replace_if(
      text, [](unsigned char symbol) { return symbol < ' '; }, ' ');
  return text;
}

std::string date() {
  const std::time_t now = std::time(nullptr);
  std::tm local{};
  std::array<char, 64> text{};
  std::strftime(text.data(), text.size(), "%a %b %e %H:%M:%S %Y", localtime_r(&now, &local));
  return text.data();
}

// By any name: `-`, /dev/stdout, or the file that the shell sends it to.
bool is_standard_output(const std::string& path) {
  struct stat named {
  }, standard{};
  return path == "-" ||
         (::stat(path.c_str(), &named) == 0 && ::fstat(STDOUT_FILENO, &standard) == 0 &&
          named.st_dev == standard.st_dev && named.st_ino == standard.st_ino);
}

// Two outputs would each replace the other's file. A device, such as /dev/null, can take many.
bool same_file(const std::string& a, const std::string& b) {
  namespace fs = std::filesystem;
  std::error_code ignored;
  if (is_standard_output(a) && is_standard_output(b)) return a != "/dev/null" && b != "/dev/null";
  if (a == "-" || b == "-") return false;
  const auto place = [&](const std::string& path) {
    return fs::weakly_canonical(fs::absolute(path, ignored), ignored);
  };
  return !fs::is_other(a, ignored) && place(a) == place(b);
}

}  // namespace

HitOutputs::HitOutputs(Arguments& arguments, Job job) : arguments_(arguments), job_(job) {
  arguments.section("Output (- is stdout; .gz compresses)");
  arguments.option("-o,--output", "FILE", outputs_[report].path,
                   "The report. Default: stdout, unless a table goes there");
  arguments.option("--tblout", "FILE", outputs_[targets].path, "HMMER's table of targets");
  arguments.option("--domtblout", "FILE", outputs_[domains].path, "HMMER's table of domains");
  arguments.option("--pfamtblout", "FILE", outputs_[pfam].path, "Both, in Pfam's layout");
  arguments.option("--tsv", "FILE", outputs_[tsv].path,
                   "Domains as tab-separated values, with a header and the profile's coverage");
  if (job == Job::search) {
    arguments.option("-A", "FILE", outputs_[alignment].path, "The included domains, as Stockholm");
  }
  arguments.flag("--acc", options_.prefer_accessions, "Prefer accessions to names in the report");
  arguments.on_flag("--noali", "Leave alignments out of the report",
                    [this] { options_.alignments = false; });
  arguments.on_flag("--notextw", "Never cut or wrap the report's lines",
                    [this] { options_.width = 0; });
  arguments.count("--textw", options_.width, least_width, most_width,
                  "The report's width. Default: 120");
}

bool HitOutputs::any_named() const {
  return std::ranges::any_of(outputs_,
                             [](const Output& output) { return output.path.has_value(); });
}

bool HitOutputs::needs_alignments() const {
  return options_.alignments || outputs_[alignment].path;
}

void HitOutputs::open(const std::vector<std::string>& inputs, std::string queries,
                      std::string targets_name) {
  if (arguments_.given("--textw") && arguments_.given("--notextw")) {
    throw UsageError("--textw and --notextw exclude each other");
  }
  queries_ = one_line(std::move(queries));
  targets_ = one_line(std::move(targets_name));
  std::vector<std::string> paths;
  for (const Output& output : outputs_) {
    if (!output.path) continue;
    for (const std::string& other : paths) {
      if (same_file(*output.path, other)) throw UsageError("two outputs go to " + other);
    }
    paths.push_back(*output.path);
  }
  if (!outputs_[report].path && std::ranges::none_of(paths, is_standard_output))
    outputs_[report].path = "-";
  for (Output& output : outputs_) {
    if (output.path) output.file.emplace(*output.path, inputs);
  }
}

void HitOutputs::write(std::span<const QueryResult> results, const SearchSettings& settings,
                       std::size_t threads) {
  if (results.empty()) return;
  const QueryResult* const first = started_ ? nullptr : &results.front();
  started_ = true;
  for (const Kind kind : {report, targets, domains, pfam, tsv, alignment}) {
    std::optional<OutputFile>& file = outputs_[kind].file;
    if (!file) continue;
    format_in_order(
        results, threads,
        [&](const QueryResult& result) { return text(kind, result, settings, &result == first); },
        [&](std::string_view piece) { file->write(piece); });
  }
}

std::string HitOutputs::text(Kind kind, const QueryResult& result, const SearchSettings& settings,
                             bool captions) const {
  switch (kind) {
    case report:
      return (captions ? banner() : "") + format_report(result, job_, settings, options_);
    case targets:
      return format_target_table(result, captions);
    case domains:
      return format_domain_table(result, captions);
    case pfam:
      return format_pfam_tables(result);
    case tsv:
      return format_tsv(result, job_, captions);
    default:
      return format_hit_alignment(result, options_);
  }
}

void HitOutputs::commit() {
  for (const Kind kind : {targets, domains, tsv}) {
    if (auto& file = outputs_[kind].file; file && !started_) file->write(text(kind, {}, {}, true));
  }
  // Scripts take `[ok]` for success, and a stream cannot take it back. So streams get it last.
  for (Output& output : outputs_) {
    if (output.file) output.file->flush();
  }
  for (const bool replaces : {true, false}) {
    for (const Kind kind : {targets, domains, pfam, report}) {
      auto& file = outputs_[kind].file;
      if (!file || file->replaces() != replaces) continue;
      file->write(kind == report ? (started_ ? "" : banner()) + "[ok]\n" : trailer());
      file->flush();
    }
  }
  for (Output& output : outputs_) {
    if (output.file) output.file->commit();
  }
}

// Parsers tell the query from the target by the word before `::`.
std::string HitOutputs::banner() const {
  constexpr std::string_view rule =
      "# - - - - - - - - - - - - - - - - - - - - - - - - - - - - - - - - - - - -";
  const bool search = job_ == Job::search;
  return fmt::format(
      "# {} :: its layout, written by stripehmm {}\n{}\n# {:<33}{}\n# {:<33}{}\n{}\n\n",
      search ? "hmmsearch" : "hmmscan", STRIPEHMM_VERSION, rule,
      search ? "query HMM file:" : "query sequence file:", queries_,
      search ? "target sequence database:" : "target HMM database:", targets_, rule);
}

// Ten lines, as in HMMER: scripts cut them off by number.
std::string HitOutputs::trailer() const {
  std::error_code ignored;
  return fmt::format(
      "#\n# Program:         stripehmm\n# Version:         {}\n# Pipeline mode:   {}\n"
      "# Query file:      {}\n# Target file:     {}\n# Option settings: {}\n"
      "# Current dir:     {}\n# Date:            {}\n# [ok]\n",
      STRIPEHMM_VERSION, job_ == Job::search ? "SEARCH" : "SCAN", queries_, targets_,
      one_line(arguments_.command_line()), one_line(std::filesystem::current_path(ignored)),
      date());
}

}  // namespace stripehmm::cli
