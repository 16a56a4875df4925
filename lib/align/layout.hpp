// Where the steps of each row fall among the columns of an alignment.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace stripehmm::align {

/// A row as text, with a character for each step.
struct TextRow {
  std::string name, description;
  std::string steps;      ///< M, I or D.
  std::string letters;    ///< Upper case, lower case or `-`.
  std::string posterior;  ///< A digit, `*` or `.`; or empty.
};

/// Insert block k lies after match column k, and is as wide as its longest insert.
class Layout {
 public:
  Layout(const std::vector<TextRow>& rows, std::size_t length);

  std::size_t width() const { return starts_.back() - 1; }
  /// The column of node k = 1..M, counted from 0.
  std::size_t match_column(std::size_t k) const { return starts_[k] - 1; }

  /// How far a row has been laid out.
  struct Cursor {
    std::size_t step = 0, node = 0;
    std::size_t run_start = 0, run_end = 0;  ///< The steps of the insert that it is in.
  };

  /// Lays out columns [from, to) of a row, whose cursor has come as far as `from`. `letters` and,
  /// unless it is null, `posterior` must be filled with dots.
  void place(const TextRow& row, Cursor& cursor, std::size_t from, std::size_t to, char* letters,
             char* posterior) const;

 private:
  std::size_t insert_column(const Cursor& cursor) const;

  std::vector<std::size_t> starts_;  ///< [0..M+1]: where each insert block starts.
};

}  // namespace stripehmm::align
