#include "stripehmm/serialise.hpp"

#include <doctest/doctest.h>

#include "io/samples.hpp"
#include "stripehmm/error.hpp"
#include "stripehmm/profile_reader.hpp"

namespace stripehmm::test {
namespace {

Profile profile_from(const char* seed) { return read_profile(Source::from_text(sample(seed))); }

TEST_CASE("a profile of each format comes back from its bytes unchanged") {
  for (const char* seed : {"hmmer3/tiny.hmm", "hmmer2/tiny.hmm", "bracket/geometric.profile"}) {
    const Profile profile = profile_from(seed);
    CHECK(deserialise_profile(serialise(profile)) == profile);
  }
}

TEST_CASE("counts come back from their bytes unchanged") {
  const std::vector<Sequence> sequences{{.name = "s", .residues = encode(Alphabet::dna, "TGTGG")}};
  const SummedCounts sums = sum_counts(profile_from("bracket/flanked.profile"), {}, sequences);
  const SummedCounts copy = deserialise_counts(serialise(sums));
  CHECK(copy.counts == sums.counts);
  CHECK(copy.log_prob == sums.log_prob);
  CHECK_THROWS_AS(deserialise_profile(serialise(sums)), Error);
}

TEST_CASE("counts whose tables differ in size are refused") {
  SummedCounts sums{Counts(Alphabet::dna, 3)};
  sums.counts.exit.pop_back();
  CHECK_THROWS_AS(deserialise_counts(serialise(sums)), Error);
  sums.counts = Counts(Alphabet::dna, 3);
  sums.counts.alphabet = Alphabet::amino;
  CHECK_THROWS_AS(deserialise_counts(serialise(sums)), Error);
  CHECK(deserialise_counts(serialise(SummedCounts{})).counts == Counts());
}

TEST_CASE("bytes that are cut or changed anywhere are refused") {
  const std::string bytes = serialise(profile_from("hmmer3/tiny.hmm"));
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    std::string changed = bytes;
    changed[at] ^= 1;
    CHECK_THROWS_AS(deserialise_profile(changed), Error);
    CHECK_THROWS_AS(deserialise_profile(bytes.substr(0, at)), Error);
  }
}

}  // namespace
}  // namespace stripehmm::test
