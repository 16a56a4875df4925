// Where tests find their files.
#pragma once

#include <string>

namespace stripehmm::test {

/// A path in the checkout.
std::string source_path(const std::string& relative);

/// A path in the folder that STRIPEHMM_SHARED_DATA names.
std::string shared_path(const std::string& relative);

/// For `TEST_CASE("..." * doctest::skip(no_shared_data()))`.
bool no_shared_data();

}  // namespace stripehmm::test
