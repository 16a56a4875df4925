// What the reports and tables share.
#pragma once

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <string>

#include "io/text.hpp"
#include "stripehmm/report.hpp"

namespace stripehmm::detail {

/// Text that grows a line at a time.
struct TextLines {
  std::string text;

  template <class... Values>
  void add(fmt::format_string<Values...> format, Values&&... values) {
    fmt::format_to(std::back_inserter(text), format, std::forward<Values>(values)...);
    text += '\n';
  }
};

/// A name or an accession as one word, which starts no comment. It is `-` if there is none.
inline std::string as_word(std::string_view text) {
  if (text.empty()) return "-";
  std::string word = replace_blanks(text, '_');
  if (word.front() == '#') word.insert(word.begin(), '\\');
  return word;
}

/// A description on one line.
inline std::string as_phrase(std::string_view text, std::string_view if_empty = "") {
  return replace_blanks(text.empty() ? if_empty : text, ' ');
}

/// The width of a column that holds `text(hit)` for every hit.
template <class Text>
std::size_t column_width(const QueryResult& result, std::size_t least, Text text) {
  for (const Hit& hit : result.hits) least = std::max(least, text(hit.target).size());
  return least;
}

inline std::size_t count_domains(const Hit& hit, bool DomainHit::*mark) {
  return static_cast<std::size_t>(std::ranges::count(hit.domains, true, mark));
}

/// Calls `visit(domain, number)` for each reported domain, numbered from 1.
template <class Visit>
void for_reported_domains(const Hit& hit, Visit visit) {
  std::size_t number = 0;
  for (const DomainHit& domain : hit.domains) {
    if (domain.reported) visit(domain, ++number);
  }
}

/// Which of the query and the target is which.
struct Sides {
  Sides(const QueryResult& result, const Hit& hit, Job job)
      : profile(job == Job::search ? result.query : hit.target),
        sequence(job == Job::search ? hit.target : result.query) {}

  const Record &profile, &sequence;
};

}  // namespace stripehmm::detail
