// A query's hits as text, in HMMER's layouts and as a plain table. See docs/search.md.
// The result must have been through `apply_thresholds`, as those of `search` and `scan` have.
// Each call takes time in proportion to its text, and threads may share its arguments.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <string_view>

#include "stripehmm/export.hpp"
#include "stripehmm/hits.hpp"
#include "stripehmm/search.hpp"

namespace stripehmm {

/// The job that made a result: in a search the query is the profile, and in a scan the sequence.
enum class Job { search, scan };

struct ReportOptions {
  bool alignments = true;          ///< Print those that the domains have.
  bool prefer_accessions = false;  ///< To names.
  std::size_t width = 120;         ///< Of a line; 0 for no limit.
};

/// The query's part of the report of hmmsearch or hmmscan, from `Query:` to `//`.
STRIPEHMM_API std::string format_report(const QueryResult& result, Job job,
                                        const SearchSettings& settings,
                                        const ReportOptions& options = {});

/// The rows of `--tblout` and `--domtblout`. A file has captions before its first query alone.
STRIPEHMM_API std::string format_target_table(const QueryResult& result, bool captions);
STRIPEHMM_API std::string format_domain_table(const QueryResult& result, bool captions);

/// The two tables of `--pfamtblout`.
STRIPEHMM_API std::string format_pfam_tables(const QueryResult& result);

/// Tab-separated values, a row for each reported domain. The columns are the same for both jobs.
STRIPEHMM_API std::string format_tsv(const QueryResult& result, Job job, bool captions);

/// The included domains of a search as one Stockholm alignment, or nothing if there are none.
/// It is one block if `options.width` is 0. Throws Error if the search kept no alignments.
STRIPEHMM_API std::string format_hit_alignment(const QueryResult& result,
                                               const ReportOptions& options = {});

/// Calls `format` for each result, on several threads, and hands the texts to `write` in order, on
/// one thread at a time. An exception from either ends the job. `threads` must be at least 1.
STRIPEHMM_API void format_in_order(std::span<const QueryResult> results, std::size_t threads,
                                   const std::function<std::string(const QueryResult&)>& format,
                                   const std::function<void(std::string_view)>& write);

}  // namespace stripehmm
