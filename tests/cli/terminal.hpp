// Runs the command as a user would, from a shell in a scratch folder.
#pragma once

#include <doctest/doctest.h>

#include <initializer_list>
#include <string>

#include "support/messages.hpp"
#include "support/paths.hpp"
#include "support/shell.hpp"

namespace stripehmm::test {

/// Scripts find `stripehmm` on the path, the real data in $SHARED and small files in $SAMPLES.
class Terminal : public Scratch {
 public:
  Outcome run(const std::string& script) const {
    return Scratch::run("PATH=" + shell_quote(STRIPEHMM_BIN) +
                        ":$PATH SHARED=" + shell_quote(shared_path("")) +
                        " SAMPLES=" + shell_quote(source_path("tests/fuzz/seeds")) + "\n" + script);
  }

  /// The output of a script that must succeed.
  std::string output(const std::string& script) const {
    const Outcome outcome = run(script);
    CHECK_MESSAGE(outcome.status == 0, script, ": ", outcome.err);
    return outcome.out;
  }

  /// Checks that a script fails with one line that has all of `parts`, and leaves no new file.
  void refuses(const std::string& script, std::initializer_list<std::string> parts,
               int status = 1) const {
    INFO(script);
    const std::vector<std::string> before = files();
    const Outcome outcome = run(script);
    CHECK(outcome.status == status);
    CHECK(outcome.out == "");
    CHECK(split(outcome.err, '\n').size() == 1);
    check_mentions(outcome.err, parts);
    CHECK(files() == before);
  }
};

}  // namespace stripehmm::test
