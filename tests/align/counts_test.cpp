// Counts of whole files, pooled and as alignment profiles.
#include <doctest/doctest.h>

#include <map>
#include <sstream>

#include "stripehmm/decode_jobs.hpp"
#include "stripehmm/profile_reader.hpp"
#include "support/messages.hpp"
#include "support/paths.hpp"
#include "support/shell.hpp"

namespace stripehmm::test {
namespace {

struct Example {
  explicit Example(const std::string& name, Isa isa = widest_isa(), Kernel kernel = {}) {
    const Profile profile = read_profile(source_path("docs/examples/" + name + ".profile"));
    SequenceReader fragments(source_path("docs/examples/fragments.fa"), profile.alphabet);
    counts = count_sequences(PreparedProfile(profile, {}, isa), fragments, {{.kernel = kernel}});
    rules = direct_rules(profile, {});
  }

  Counts counts;
  AlignmentProfile::Rules rules;
};

std::map<std::string, double> pairs_in(const std::string& text) {
  std::istringstream stream(text);
  std::map<std::string, double> pairs;
  for (std::string name; stream >> name;) stream >> pairs[name];
  return pairs;
}

TEST_CASE("the four fragments give the counts that listing their paths in fractions gives") {
  const std::map<std::string, std::string> exact{
      {"swentry",
       "B->M 2.688889 B->Z 1.311111 M->M 8 M->W 2.3 M1:G 2.688889 M2:T 3.188889 M3:G 2.611111 "
       "M4:G 1 M4:T 0.811111 M5:G 1.7"},
      {"geometric",
       "B->M 2.166667 B->Z 1.833333 M->M 8 M->W 2 M1:G 2.166667 M2:T 2.666667 M3:G 2.833333 M4:G 1 "
       "M4:T 1.333333 M5:G 2 W->E 2 W->W 2.333333 Z->M 1.833333 Z->Z 1.833333"},
      {"flanked",
       "B->D 0.585056 B->M 2.494662 B->Z 0.920282 C->C 0.262859 D->D 0.876424 D->M 0.956329 "
       "I->I 0.019511 I->M 0.143632 I:G 0.463249 I:T 0.481813 M->D 0.685708 M->I 0.143632 "
       "M->M 6.540034 M->W 1.832218 M1:G 2.439952 M1:T 0.054710 M2:G 0.070889 M2:T 2.636598 "
       "M3:G 2.075148 M3:T 0.067119 M4:G 1.097415 M4:T 0.759761 M5:G 1.853347 N->N 0.519060"}};
  for (const auto& [name, text] : exact) {
    for (const Isa isa : supported_isas()) {
      for (const Kernel kernel : {Kernel::automatic, Kernel::log, Kernel::reference}) {
        const Example example(name, isa, kernel);
        const std::string table = format_pooled_counts(example.counts, example.rules);
        auto found = pairs_in(table.substr(table.find('\n')));
        auto expected = pairs_in(text + " N->B 4 E->C 4 C->T 4");
        for (const auto& each : expected) found.try_emplace(each.first, -1);
        for (const auto& each : found) {
          CHECK_MESSAGE(std::abs(each.second - expected[each.first]) < 1e-5, each.first);
        }
      }
    }
  }
}

TEST_CASE("an alignment profile sums to the pooled counts, and reads back as it was written") {
  using Line = AlignmentProfile::Line;
  for (const char* name : {"swentry", "geometric", "flanked"}) {
    const Example example(name);
    AlignmentProfile profile = alignment_profile(example.counts, example.rules);
    const auto total = [&](double Line::*value) {
      double sum = 0;
      for (const Line& line : profile.lines) sum += line.*value;
      return doctest::Approx(sum);
    };
    const PooledCounts pooled = pool(example.counts);
    CHECK(total(&Line::mm) == pooled.transitions.mm);
    CHECK(total(&Line::dd) == pooled.transitions.dd);
    CHECK(total(&Line::mw) == pooled.mw);
    CHECK(total(&Line::zz) == (example.rules.geometric_entry ? pooled.zz : 0));
    CHECK(total(&Line::ww) == (example.rules.geometric_exit ? pooled.ww : 0));
    CHECK(total(&Line::we) == (example.rules.geometric_exit ? pooled.mw : 0));
    CHECK(profile.lines.front().bz == doctest::Approx(pooled.bz));
    CHECK(profile.lines.back().ct == 4);
    CHECK(
        (read_alignment_profile(Source::from_text(format_alignment_profile(profile))) == profile));

    profile.normalise();
    CHECK(profile.lines[0].bz == doctest::Approx(pooled.bz / 4));
    CHECK(profile.lines[1].nn == 0.5);
  }
}

TEST_CASE("a bad alignment profile is refused with its line") {
  const Example example("swentry");
  const auto lines =
      split(format_alignment_profile(alignment_profile(example.counts, example.rules)), '\n');
  const auto refuses = [](const std::string& text, std::initializer_list<std::string> parts) {
    check_refuses([&] { read_alignment_profile(Source::from_text(text, "counts")); }, parts);
  };
  refuses("", {"counts", "nodes 0 and 1"});
  refuses(lines[0] + "\n# note\n[ M:(A=1,C=0,G=0,T=0) ]\n", {"counts", "line 3", "M->"});
  refuses(lines[0] + "\n" + lines[1].substr(0, 50), {"line 2"});
  refuses(read_file(source_path("docs/examples/swentry.profile")), {"no alignment profile"});
}

TEST_CASE("an alignment profile of the galosh tools is read" * doctest::skip(no_shared_data())) {
  const auto profile = read_alignment_profile(shared_path("data/galosh/dna-alignment.profile"));
  CHECK(profile.lines.size() == 634);
  CHECK(profile.lines[0].bd == 0.7982569);
  CHECK((read_alignment_profile(Source::from_text(format_alignment_profile(profile))) == profile));
}

}  // namespace
}  // namespace stripehmm::test
