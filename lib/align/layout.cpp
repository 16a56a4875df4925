#include "align/layout.hpp"

#include <algorithm>

namespace stripehmm::align {

Layout::Layout(const std::vector<TextRow>& rows, std::size_t length) : starts_(length + 2) {
  std::vector<std::size_t> widths(length + 1);
  for (const TextRow& row : rows) {
    std::size_t k = 0, run = 0;
    for (const char step : row.steps) {
      if (step == 'I') {
        widths[k] = std::max(widths[k], ++run);
      } else {
        ++k;
        run = 0;
      }
    }
  }
  for (std::size_t k = 0; k <= length; ++k) starts_[k + 1] = starts_[k] + widths[k] + 1;
}

// Flanks lie against the model. An inner insert puts half at each end of its block.
std::size_t Layout::insert_column(const Cursor& cursor) const {
  const std::size_t k = cursor.node, run = cursor.run_end - cursor.run_start;
  const std::size_t on_left = k == 0 ? 0 : k == starts_.size() - 2 ? run : run / 2;
  const std::size_t done = cursor.step - cursor.run_start;
  return done < on_left ? starts_[k] + done : match_column(k + 1) - (run - done);
}

void Layout::place(const TextRow& row, Cursor& cursor, std::size_t from, std::size_t to,
                   char* letters, char* posterior) const {
  Cursor at = cursor;  // A copy, which the stores of characters cannot alias.
  const std::string_view steps = row.steps, row_letters = row.letters, row_digits = row.posterior;
  for (; at.step < steps.size(); ++at.step) {
    const bool inserted = steps[at.step] == 'I';
    if (inserted && at.step >= at.run_end) {
      at.run_start = at.step;
      at.run_end = std::min(steps.find_first_not_of('I', at.step), steps.size());
    }
    const std::size_t column = inserted ? insert_column(at) : match_column(at.node + 1);
    if (column >= to) break;
    letters[column - from] = row_letters[at.step];
    if (posterior) posterior[column - from] = row_digits[at.step];
    if (!inserted) ++at.node;
  }
  cursor = at;
}

}  // namespace stripehmm::align
