#include "stripehmm/profile_writer.hpp"

#include <doctest/doctest.h>
#include <fmt/core.h>

#include <cmath>
#include <random>

#include "io/decimals.hpp"
#include "io/samples.hpp"
#include "stripehmm/profile_reader.hpp"
#include "stripehmm/reference.hpp"
#include "support/messages.hpp"

namespace stripehmm::test {
namespace {

using enum ProfileFormat;

Profile parse(const std::string& text) { return read_profile(Source::from_text(text)); }

TEST_CASE("a HMMER3/f profile is written as it was read") {
  const std::string text = sample("hmmer3/tiny.hmm");
  CHECK(format_profile(parse(text), hmmer3) == text);
}

TEST_CASE("a bracket profile reads back to the last bit, with its name") {
  for (const char* name : {"flanked", "geometric", "swentry"}) {
    Profile profile = parse(sample(std::string("bracket/") + name + ".profile"));
    profile.name = "a#b";
    std::ranges::copy(std::vector{1 / 3.0, 1e-300, 1 / 7.0, 11 / 21.0}, profile.match[1].begin());
    CHECK(parse(format_profile(profile, bracket)) == profile);
  }
}

TEST_CASE("no name or description can break a written profile") {
  Profile profile = parse(sample("hmmer3/tiny.hmm"));
  profile.name = "a b\n//";
  profile.annotation.description = "one\n//\r\nLENG 9";
  const Profile again = parse(format_profile(profile, hmmer3));
  CHECK(again.name == "a_b_//");
  CHECK(again.annotation.description == "one //  LENG 9");
  CHECK(parse(format_profile(convert(profile, bracket), bracket)).name == "a_b_//");
}

TEST_CASE("header lines that HMMER would refuse are left out") {
  Profile profile = parse(sample("hmmer3/tiny.hmm"));
  profile.annotation.commands = {"", "second"};
  profile.annotation.max_length = profile.annotation.sequence_count = 0;
  const Annotation written = parse(format_profile(profile, hmmer3)).annotation;
  CHECK(written.commands == std::vector<std::string>{"second"});
  CHECK(!written.max_length);
  CHECK(!written.sequence_count);
}

TEST_CASE("a converted profile keeps its scores in each named mode") {
  const std::string unflanked =
      replaced(replaced(replaced(sample("bracket/flanked.profile"), "N=0.2,B=0.8", "N=0,B=1"),
                        "C=0.1,T=0.9", "C=0,T=1"),
               "I:(A=0.1,C=0.2,G=0.3,T=0.4)", "I:(A=0.25,C=0.25,G=0.25,T=0.25)");
  const std::vector<Code> target = encode(Alphabet::dna, "TACGTTGGC");
  for (const auto& [text, format] : {std::pair{unflanked, hmmer3},
                                     {sample("hmmer2/tiny.hmm"), hmmer3},
                                     {sample("hmmer3/tiny.hmm"), bracket}}) {
    const Profile before = parse(text);
    const Profile after = parse(format_profile(convert(before, format), format));
    for (const Mode mode : {Mode::local, Mode::glocal, Mode::global, Mode::swentry}) {
      const double expected = reference::score(configure(before, {mode}), target).bits;
      // Five decimals are off by 5e-6 nats at most, and a path has 20 parameters or so.
      CHECK(std::abs(reference::score(configure(after, {mode}), target).bits - expected) < 2e-4);
    }
  }
}

TEST_CASE("what a format cannot hold is refused by name") {
  const auto refuses = [](const std::string& text, ProfileFormat format,
                          std::initializer_list<std::string> parts) {
    check_refuses([&] { format_profile(parse(text), format); }, parts);
  };
  refuses(sample("bracket/geometric.profile"), hmmer3, {"geometric entry", "geometric exit"});
  refuses(sample("bracket/flanked.profile"), hmmer3, {"insert emissions", "flanks"});
  refuses(sample("bracket/swentry.profile"), hmmer3, {"own mode"});
  refuses(sample("hmmer2/tiny.hmm"), hmmer3, {"\"two\"", "own mode"});
  Profile uneven = parse(sample("hmmer3/tiny.hmm"));
  std::swap(uneven.transitions[2].dm, uneven.transitions[2].dd);
  check_refuses([&] { convert(uneven, bracket); }, {"\"tiny\"", "nodes 1 and 2"});
  check_refuses([] { format_profile({}, hmmer3); }, {"no nodes"});
}

TEST_CASE("real profiles read back as they were" * doctest::skip(no_shared_data())) {
  for (const char* file : {"old-formats/pfam.3b.hmm", "old-formats/Caudal_act.3e.hmm",
                           "dna/rrna.hmm.gz", "dna/Arthur1A.hmm"}) {
    for (Profile& profile : read_profiles(shared_path("data/") + file)) {
      INFO(profile.name);
      const Profile again = parse(format_profile(profile, hmmer3));
      std::string& consensus = profile.annotation.consensus;
      if (consensus.empty()) consensus = derive_consensus(profile);
      CHECK(again == profile);
    }
  }
}

TEST_CASE("five decimals are those of printf") {
  const auto written = [](double value) {
    std::string text(detail::max_decimals_size, ' ');
    text.resize(detail::write_five_decimals(text.data(), value) - text.data());
    return text;
  };
  std::mt19937 random(1);
  for (int n = 0; n < 10'000; ++n) {
    const double value = std::exp(std::uniform_real_distribution(-10.0, 14.0)(random));
    CHECK(written(-value) == fmt::format("{:.5f}", -value));
  }
  CHECK(written(0.999996) == "1.00000");
  CHECK(written(-1e-9) == "0.00000");
  CHECK(written(-5e9 - 0.25) == "-5000000000.25000");
  CHECK(written(-INFINITY) == "-inf");
  CHECK(written(INFINITY) == "inf");
}

}  // namespace
}  // namespace stripehmm::test
