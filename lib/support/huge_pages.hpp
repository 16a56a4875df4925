// Faulting in a large matrix 4 kB at a time takes as long as filling it.
#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <memory>
#include <utility>
#include <vector>

#include "stripehmm/grid.hpp"

namespace stripehmm::detail {

/// For memory that has not been touched yet.
inline void ask_for_huge_pages(void* first, std::size_t bytes) {
  constexpr std::size_t page = std::size_t{2} << 20;
  if (std::align(page, page, first, bytes)) ::madvise(first, bytes / page * page, MADV_HUGEPAGE);
}

template <class T>
Grid<T> large_grid(std::size_t rows, std::size_t columns, T fill = {}) {
  std::vector<T> values;
  values.reserve(rows * columns);
  ask_for_huge_pages(values.data(), values.capacity() * sizeof(T));
  values.resize(rows * columns, fill);
  return Grid<T>::from_values(columns, std::move(values));
}

}  // namespace stripehmm::detail
