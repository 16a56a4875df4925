#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <span>

#include "score/arithmetic.hpp"
#include "support/aligned.hpp"

namespace stripehmm::detail {

/// An array of vectors of weights, encoded as one of the semirings of simd/semiring.hpp.
class WeightArray {
 public:
  WeightArray() = default;

  /// Every weight starts as zero. With `plain_floats` a weight is one float, whatever the
  /// arithmetic.
  WeightArray(simd::Arithmetic arithmetic, std::size_t vectors, std::size_t lanes,
              bool plain_floats = false)
      : arithmetic_(arithmetic),
        lanes_(lanes),
        paired_(!plain_floats && (extended() || arithmetic == simd::Arithmetic::split_log)),
        in_float_(plain_floats || has_floats(arithmetic)) {
    memory_.reserve(vectors * lanes * (paired_ ? 2 : 1) *
                    (in_float_ ? sizeof(float) : sizeof(double)));
    if (!paired_) {
      for (std::size_t n = 0; n < vectors * lanes; ++n)
        put(n, scaled() ? 0 : extended() ? -1 : simd::log_zero);
      return;
    }
    for (std::size_t vector = 0; vector < vectors; ++vector) {
      for (std::size_t z = 0; z < lanes; ++z)
        put_pair(vector, z, extended() ? 1 : 0, simd::log_zero);
    }
  }

  /// Sets a transition or an emission to p times `factor`, which is 1 unless the table is scaled.
  void set(std::size_t vector, std::size_t lane, double p, double factor = 1) {
    if (p == 0) return;
    if (scaled() || (extended() && !paired_)) return put_scaled(vector * lanes_ + lane, p * factor);
    if (paired_ && !extended()) return put_pair(vector, lane, 0, std::log2(p));
    set_log2(vector, lane, std::log2(p));
  }

  /// `set` for each of `odds`, in vectors that lie `stride` apart.
  void set_each(std::size_t vector, std::size_t stride, std::size_t lane,
                std::span<const double> odds, double factor = 1) {
    if (!scaled() || !in_float_) {
      for (std::size_t n = 0; n < odds.size(); ++n) set(vector + n * stride, lane, odds[n], factor);
      return;
    }
    // The usual case, with its tests out of the loop.
    for (std::size_t n = 0; n < odds.size(); ++n) {
      if (odds[n] != 0) put_scaled<float>((vector + n * stride) * lanes_ + lane, odds[n] * factor);
    }
  }

  /// Sets any other weight.
  void set_log2(std::size_t vector, std::size_t lane, double log2) {
    if (log2 == -std::numeric_limits<double>::infinity()) return;
    if (scaled()) return put_scaled(vector * lanes_ + lane, std::exp2(log2));
    if (!paired_) return put(vector * lanes_ + lane, log2);
    const double whole = std::floor(log2);
    if (extended()) return put_pair(vector, lane, std::exp2(log2 - whole), whole);
    put_pair(vector, lane, whole, log2 - whole);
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
  bool extended() const { return is_extended(arithmetic_); }
  bool scaled() const { return is_scaled(arithmetic_); }

  void put_pair(std::size_t vector, std::size_t lane, double first, double second) {
    put(2 * vector * lanes_ + lane, first);
    put((2 * vector + 1) * lanes_ + lane, second);
  }

  void put_scaled(std::size_t index, double p) {
    in_float_ ? put_scaled<float>(index, p) : put_scaled<double>(index, p);
  }

  template <class Real>
  void put_scaled(std::size_t index, double p) {
    constexpr double least = std::numeric_limits<Real>::min();
    if (p >= least && p <= 1 / least) {
      static_cast<Real*>(memory_.data())[index] = static_cast<Real>(p);
    } else {
      faithful_ = false;
    }
  }

  simd::Arithmetic arithmetic_{};
  std::size_t lanes_ = 0;
  bool paired_ = false;
  bool in_float_ = false;
  bool faithful_ = true;
  AlignedBuffer memory_;
};

}  // namespace stripehmm::detail
