#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>

#include "score/aligned_buffer.hpp"
#include "simd/score_kernels.hpp"

namespace stripehmm::detail {

/// An array of vectors of weights, encoded as one of the semirings of simd/semiring.hpp.
class WeightArray {
 public:
  WeightArray() = default;

  /// Every weight starts as zero. `in_float` narrows an arithmetic that has doubles.
  WeightArray(simd::Arithmetic arithmetic, std::size_t vectors, std::size_t lanes,
              bool in_float = false)
      : arithmetic_(arithmetic),
        lanes_(lanes),
        in_float_(in_float || arithmetic == simd::Arithmetic::scaled_float || extended()) {
    const std::size_t numbers = vectors * lanes * (extended() ? 2 : 1);
    memory_.reserve(numbers * (in_float_ ? sizeof(float) : sizeof(double)));
    if (extended()) {
      for (std::size_t n = 0; n < numbers; ++n) put(n, n / lanes % 2 ? simd::log_zero : 1);
    } else {
      for (std::size_t n = 0; n < numbers; ++n) put(n, scaled() ? 0 : simd::log_zero);
    }
  }

  /// Sets a weight to p times `factor`, which must be 1 unless the arithmetic is scaled.
  void set(std::size_t vector, std::size_t lane, double p, double factor = 1) {
    if (p == 0) return;
    if (scaled()) return put_scaled(vector * lanes_ + lane, p * factor);
    set_log2(vector, lane, std::log2(p));
  }

  void set_log2(std::size_t vector, std::size_t lane, double log2) {
    if (log2 == -std::numeric_limits<double>::infinity()) return;
    if (scaled()) return put_scaled(vector * lanes_ + lane, std::exp2(log2));
    if (!extended()) return put(vector * lanes_ + lane, log2);
    put(2 * vector * lanes_ + lane, std::exp2(log2 - std::floor(log2)));
    put((2 * vector + 1) * lanes_ + lane, std::floor(log2));
  }

  /// Stores a number as it is.
  void put(std::size_t index, double number) {
    if (in_float_) {
      static_cast<float*>(memory_.data())[index] = static_cast<float>(number);
    } else {
      static_cast<double*>(memory_.data())[index] = number;
    }
  }

  /// Every weight that was set is a normal number.
  bool faithful() const { return faithful_; }
  const void* data() const { return memory_.data(); }

 private:
  bool extended() const { return arithmetic_ == simd::Arithmetic::extended; }
  bool scaled() const { return arithmetic_ <= simd::Arithmetic::scaled_double; }

  void put_scaled(std::size_t index, double p) {
    const double least =
        in_float_ ? std::numeric_limits<float>::min() : std::numeric_limits<double>::min();
    if (p >= least && p <= 1 / least) {
      put(index, p);
    } else {
      faithful_ = false;
    }
  }

  simd::Arithmetic arithmetic_{};
  std::size_t lanes_ = 0;
  bool in_float_ = false;
  bool faithful_ = true;
  AlignedBuffer memory_;
};

}  // namespace stripehmm::detail
