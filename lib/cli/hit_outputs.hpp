// The files that `search`, `scan` and `merge` write, and the options that name them.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "arguments.hpp"
#include "stripehmm/output_file.hpp"
#include "stripehmm/report.hpp"

namespace stripehmm::cli {

class HitOutputs {
 public:
  /// Declares the options.
  HitOutputs(Arguments& arguments, Job job);

  /// After parsing.
  bool any_named() const;
  bool needs_alignments() const;

  /// Opens the files, which must not be `inputs`. `queries` and `targets` are what to call them.
  void open(const std::vector<std::string>& inputs, std::string queries, std::string targets);

  void write(std::span<const QueryResult> results, const SearchSettings& settings,
             std::size_t threads);

  void commit();

 private:
  enum Kind { report, targets, domains, pfam, tsv, alignment, kind_count };
  struct Output {
    std::optional<std::string> path;
    std::optional<OutputFile> file;
  };

  std::string text(Kind kind, const QueryResult& result, const SearchSettings& settings,
                   bool captions) const;
  std::string banner() const;
  std::string trailer() const;

  const Arguments& arguments_;
  Job job_;
  std::array<Output, kind_count> outputs_;
  ReportOptions options_;
  std::string queries_, targets_;
  bool started_ = false;
};

}  // namespace stripehmm::cli
