#include "options.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "stripehmm/limits.hpp"

namespace stripehmm::python {
namespace {

const Words mode_words{"own", "local", "glocal", "global", "swentry"};
const Words hits_words{"single", "multi"};
const Words exit_words{"constant", "aggregate"};
const Words ambiguity_words{"mean_score", "sum"};

}  // namespace

const Words alphabet_words{"amino", "dna", "rna"}, format_words{"hmmer3", "bracket"};

std::size_t index_of(std::string_view option, std::string_view word, const Words& words) {
  const auto found = std::ranges::find(words, word);
  if (found != words.end()) return found - words.begin();
  std::string list;
  for (const std::string_view each : words) list += fmt::format(" {:?}", each);
  throw Error(fmt::format("{}={:?}: expected one of{}", option, word, list));
}

void Options::take_mode(ModeOptions& mode) {
  choose("mode", mode.mode, mode_words);
  choose("hits", mode.hits, hits_words);
  take("swentry", mode.swentry);
  take("swexit", mode.swexit);
  choose("exit", mode.exit, exit_words);
  choose("ambiguity", mode.ambiguity, ambiguity_words);
}

void Options::take_kernel(Kernel& kernel) {
  choose("kernel", kernel, {"auto", "log", "reference"});
}

void Options::take_isa(Isa& isa) { choose("isa", isa, {"sse", "avx2", "avx512", "neon"}); }

void Options::take_threads(std::size_t& threads) {
  if (take("threads", threads) && (threads < 1 || threads > max_threads)) {
    throw Error(fmt::format("threads={}: expected a number from 1 to {}", threads, max_threads));
  }
}

void Options::finish() const {
  if (left_.empty()) return;
  throw nb::type_error(fmt::format("unknown option {}", nb::repr(left_.keys()[0]).c_str()).c_str());
}

void Options::refuse(const char* name, nb::handle given) {
  throw nb::type_error(fmt::format("{} cannot be {:.80}", name, nb::repr(given).c_str()).c_str());
}

nb::dict options_of(const ModeOptions& mode) {
  nb::dict options;
  const auto put = [&](const char* name, const auto& value, const Words& words) {
    if (value) options[name] = words[static_cast<std::size_t>(*value)];
  };
  put("mode", &mode.mode, mode_words);
  put("hits", mode.hits, hits_words);
  options["swentry"] = mode.swentry;
  options["swexit"] = mode.swexit;
  put("exit", mode.exit, exit_words);
  put("ambiguity", mode.ambiguity, ambiguity_words);
  return options;
}

}  // namespace stripehmm::python
