#pragma once

#include <sys/mman.h>

#include <cstddef>
#include <memory>

namespace stripehmm::detail {

/// Raw memory for vector kernels.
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
      ask_for_huge_pages();
    }
    return lines_.get();
  }

  void* data() const { return lines_.get(); }

 private:
  struct alignas(64) Line {
    std::byte bytes[64];
  };

  /// Faulting in a large matrix 4 kB at a time takes as long as filling it.
  void ask_for_huge_pages() {
#ifdef MADV_HUGEPAGE
    constexpr std::size_t page = std::size_t{2} << 20;
    void* first = lines_.get();
    std::size_t bytes = capacity_ * sizeof(Line);
    if (std::align(page, page, first, bytes)) ::madvise(first, bytes / page * page, MADV_HUGEPAGE);
#endif
  }

  std::unique_ptr<Line[]> lines_;
  std::size_t capacity_ = 0;
};

}  // namespace stripehmm::detail
