// Memory that vector kernels can load from.
#pragma once

#include <cstddef>
#include <memory>
#include <new>
#include <vector>

#include "support/huge_pages.hpp"

namespace stripehmm::detail {

/// Aligns to the widest vector, which is also a cache line.
template <class T>
struct AlignedAllocator {
  using value_type = T;
  static constexpr std::align_val_t alignment{64};

  AlignedAllocator() = default;
  template <class U>
  explicit AlignedAllocator(const AlignedAllocator<U>& /*other*/) {}

  T* allocate(std::size_t n) { return static_cast<T*>(::operator new(n * sizeof(T), alignment)); }
  void deallocate(T* memory, std::size_t /*n*/) { ::operator delete(memory, alignment); }

  bool operator==(const AlignedAllocator&) const = default;
};

template <class T>
using AlignedVector = std::vector<T, AlignedAllocator<T>>;

/// Raw memory, which unlike a vector's is never cleared or copied.
class AlignedBuffer {
 public:
  /// At least `bytes`, 64-byte aligned. Growing discards the contents.
  void* reserve(std::size_t bytes) {
    const std::size_t lines = (bytes + sizeof(Line) - 1) / sizeof(Line);
    if (lines > capacity_) {
      lines_.reset();
      capacity_ = 0;
      lines_ = std::make_unique_for_overwrite<Line[]>(lines);
      capacity_ = lines;
      ask_for_huge_pages(lines_.get(), lines * sizeof(Line));
    }
    return lines_.get();
  }

  void* data() const { return lines_.get(); }

 private:
  struct alignas(64) Line {
    std::byte bytes[64];
  };

  std::unique_ptr<Line[]> lines_;
  std::size_t capacity_ = 0;
};

}  // namespace stripehmm::detail
