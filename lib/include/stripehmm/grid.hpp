#pragma once

#include <cstddef>
#include <span>
#include <utility>
#include <vector>

namespace stripehmm {

/// A dense table, stored row by row: `grid[row][column]`.
template <class T>
class Grid {
 public:
  Grid() = default;
  Grid(std::size_t rows, std::size_t columns, const T& fill = T{})
      : rows_(rows), columns_(columns), values_(rows * columns, fill) {}

  /// `values` must be whole rows, of at least one column.
  static Grid from_values(std::size_t columns, std::vector<T> values) {
    Grid grid(0, columns);
    grid.rows_ = values.size() / columns;
    grid.values_ = std::move(values);
    return grid;
  }

  std::size_t rows() const { return rows_; }
  std::size_t columns() const { return columns_; }
  bool empty() const { return values_.empty(); }

  std::span<T> operator[](std::size_t row) { return values().subspan(row * columns_, columns_); }
  std::span<const T> operator[](std::size_t row) const {
    return values().subspan(row * columns_, columns_);
  }
  std::span<T> values() { return values_; }
  std::span<const T> values() const { return values_; }

  /// Adds a row of zeros and returns it.
  std::span<T> add_row() {
    values_.resize(values_.size() + columns_);
    return (*this)[rows_++];
  }

  bool operator==(const Grid&) const = default;

 private:
  std::size_t rows_ = 0;
  std::size_t columns_ = 0;
  std::vector<T> values_;
};

}  // namespace stripehmm
