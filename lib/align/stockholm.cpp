// Stockholm, laid out as hmmalign does it.
#include "align/stockholm.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>

namespace stripehmm::align {
namespace {

/// A line that starts with `#` is markup and one that starts with `//` ends the alignment. Rows of
/// one name would be joined into one, so then all are numbered, and this returns true.
bool make_names_safe(std::vector<TextRow>& rows) {
  std::unordered_set<std::string_view> seen;
  for (TextRow& row : rows) {
    if (row.name.starts_with('#') || row.name.starts_with("//")) row.name.insert(0, 1, '_');
    seen.insert(row.name);
  }
  if (seen.size() == rows.size()) return false;
  const std::size_t digits = std::to_string(rows.size()).size();
  for (std::size_t n = 0; n < rows.size(); ++n) {
    rows[n].name = fmt::format("{:0{}}|{}", n, digits, rows[n].name);
  }
  return true;
}

void append_padded(std::string& text, std::string_view word, std::size_t width) {
  text.append(word).append(width - word.size(), ' ');
}

/// Appends a line of dots, and returns where they start.
std::size_t append_dots(std::string& text, std::size_t count) {
  text.append(count, '.') += '\n';
  return text.size() - 1 - count;
}

void write_descriptions(const std::vector<TextRow>& rows, std::size_t name_width,
                        const TextSink& sink) {
  std::string line;
  for (const TextRow& row : rows) {
    if (row.description.empty()) continue;
    append_padded(line = "#=GS ", row.name, name_width);
    sink(line.append(" DE ").append(row.description) += '\n');
  }
  if (!line.empty()) sink("\n");
}

}  // namespace

void write_stockholm(std::vector<TextRow>& rows, const Layout& layout, std::size_t block_width,
                     const std::vector<NodeAnnotation>& annotations, const TextSink& sink) {
  if (rows.empty()) return sink("# STOCKHOLM 1.0\n//\n");
  const bool numbered = make_names_safe(rows);
  std::size_t name_width = 0;
  for (const TextRow& row : rows) name_width = std::max(name_width, row.name.size());
  const std::size_t margin = std::max<std::size_t>(name_width + 9, 13);
  sink("# STOCKHOLM 1.0\n");
  sink(numbered ? "# Some names repeat, so each starts with its row's number.\n\n" : "\n");
  write_descriptions(rows, name_width, sink);

  std::vector<Layout::Cursor> cursors(rows.size());
  std::string text;
  std::size_t first_node = 1;
  for (std::size_t from = 0; from < layout.width(); from += block_width) {
    const std::size_t to = std::min(from + block_width, layout.width());
    for (std::size_t n = 0; n < rows.size(); ++n) {
      const TextRow& row = rows[n];
      text.clear();
      append_padded(text, row.name, margin);
      const std::size_t letters = append_dots(text, to - from);
      char* posterior = nullptr;
      if (!row.posterior.empty()) {
        append_padded(text += "#=GR ", row.name, name_width);
        append_padded(text, " PP", margin - name_width - 5);
        posterior = &text[append_dots(text, to - from)];
      }
      layout.place(row, cursors[n], from, to, &text[letters], posterior);
      sink(text);
    }
    text.clear();
    for (const auto& [tag, by_node] : annotations) {
      if (by_node.empty()) continue;
      append_padded(text, "#=GC " + tag, margin);
      const std::size_t start = append_dots(text, to - from);
      for (std::size_t k = first_node; k <= cursors[0].node; ++k) {
        text[start + layout.match_column(k) - from] = by_node[k - 1];
      }
    }
    first_node = cursors[0].node + 1;
    sink(text += to < layout.width() ? "\n" : "//\n");
  }
}

}  // namespace stripehmm::align
