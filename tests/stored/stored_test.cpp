// What a release wrote must open in every later one. Each folder is a format version, and its
// files are never rewritten.
#include <doctest/doctest.h>

#include <fstream>
#include <iterator>

#include "stripehmm/search.hpp"
#include "stripehmm/serialise.hpp"
#include "support/paths.hpp"

namespace stripehmm {
namespace {

std::string stored(const std::string& name) {
  std::ifstream file(test::source_path("tests/stored/" + name), std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

TEST_CASE("shards of version 1 open whole") {
  for (const std::string name : {"local.shard", "swentry.shard"}) {
    CHECK(serialise(read_shard(Source::from_text(stored("1/" + name)))) == stored("2/" + name));
  }
}

TEST_CASE("shards of version 2 open whole") {
  for (const char* name : {"2/local.shard", "2/swentry.shard", "2/part.shard"}) {
    CHECK(serialise(read_shard(Source::from_text(stored(name)))) == stored(name));
  }
}

TEST_CASE("pickled profiles and counts of version 1 open whole") {
  for (const char* name : {"1/hmmer3.bytes", "1/hmmer2.bytes", "1/bracket.bytes"}) {
    CHECK(serialise(deserialise_profile(stored(name))) == stored(name));
  }
  CHECK(serialise(deserialise_counts(stored("1/counts.bytes"))) == stored("1/counts.bytes"));
}

}  // namespace
}  // namespace stripehmm
