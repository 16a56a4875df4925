// Small files, and the ways in which people save them.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "support/paths.hpp"
#include "support/shell.hpp"

namespace stripehmm::test {

/// One of the fuzzers' seeds, such as "hmmer3/tiny.hmm".
inline std::string sample(const std::string& name) {
  return read_file(source_path("tests/fuzz/seeds/" + name));
}

inline std::string replaced(std::string text, const std::string& from, const std::string& to) {
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size()) {
    text.replace(at, from.size(), to);
  }
  return text;
}

/// What a shell filter makes of `text`.
inline std::string through(const std::string& filter, const std::string& text) {
  const Scratch scratch;
  scratch.write("in", text);
  return scratch.run("(" + filter + ") <in").out;
}

/// Each form, by name, that must read as `text` does.
inline std::vector<std::pair<std::string, std::string>> saved_forms(const std::string& text) {
  const std::string first_half = text.substr(0, text.size() / 2);
  return {
      {"CRLF", replaced(text, "\n", "\r\n")},
      {"CR", replaced(text, "\n", "\r")},
      {"CR CR LF", replaced(text, "\n", "\r\r\n")},
      {"byte-order mark", "\xef\xbb\xbf" + text},
      {"blank lines", "\n \n" + replaced(text, "\n", "\n\n")},
      {"trailing spaces", replaced(text, "\n", " \t\n")},
      {"indented", "  " + replaced(text, "\n", "\n  ")},
      {"comment", "# from somewhere\n" + text},
      {"no final line end", text.substr(0, text.size() - 1)},
      {"UTF-16", through("iconv -f UTF-8 -t UTF-16", text)},
      {"gzip", through("gzip", text)},
      {"padded gzip", through("gzip", text) + std::string(100, '\0')},
      {"gzip members, as from bgzip", through("gzip", first_half) + through("gzip", "") +
                                          through("gzip", text.substr(first_half.size())) +
                                          through("gzip", "")},
  };
}

}  // namespace stripehmm::test
