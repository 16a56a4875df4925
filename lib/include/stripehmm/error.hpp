#pragma once

#include <stdexcept>

#include "stripehmm/export.hpp"

namespace stripehmm {

/// The base of everything that the library throws, std::bad_alloc aside. The message says what
/// was wrong and where.
class STRIPEHMM_API Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace stripehmm
