// Checks on what errors say.
#pragma once

#include <doctest/doctest.h>

#include <initializer_list>
#include <string>

#include "stripehmm/error.hpp"

namespace stripehmm::test {

inline void check_mentions(const std::string& message, std::initializer_list<std::string> parts) {
  for (const std::string& part : parts) {
    CHECK_MESSAGE(message.find(part) != std::string::npos, "no [", part, "] in [", message, "]");
  }
}

/// Checks that `action` throws Error, with all of `parts` in its message.
template <class Action>
void check_refuses(Action action, std::initializer_list<std::string> parts) {
  try {
    action();
    FAIL_CHECK("no error that says [", *(parts.end() - 1), "]");
  } catch (const Error& error) {
    check_mentions(error.what(), parts);
  }
}

}  // namespace stripehmm::test
