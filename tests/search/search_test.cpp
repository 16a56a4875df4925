#include "stripehmm/search.hpp"

#include <doctest/doctest.h>

#include <cmath>
#include <future>
#include <map>

#include "families.hpp"
#include "stripehmm/reference.hpp"
#include "stripehmm/report.hpp"
#include "support/messages.hpp"
#include "support/shell.hpp"

namespace stripehmm::test {
namespace {

struct Planted {
  Planted() {
    Families random(1);
    for (const std::size_t M : {25, 60, 110}) profiles.push_back(random.family(M));
    sequences = random.database(profiles, 9000, 150);  // Several batches.
    results = search(profiles, sequences);
  }

  std::vector<Profile> profiles;
  std::vector<Sequence> sequences;
  std::vector<QueryResult> results;
};

const Planted& planted() {
  static const Planted once;
  return once;
}

Hit hit_with(std::string name, double bits, double p, std::initializer_list<double> domain_ps) {
  Hit hit{.target = {std::move(name)}, .bits = bits, .log_p = std::log(p)};
  for (const double each : domain_ps) {
    hit.domains.push_back({.bits = -std::log2(each), .log_p = std::log(each)});
  }
  return hit;
}

std::vector<QueryResult> scan_all(const auto& library, std::span<const Sequence> queries,
                                  const SearchOptions& options) {
  std::vector<QueryResult> results;
  scan(library, queries, options, [&](const QueryResult& result) { results.push_back(result); });
  return results;
}

}  // namespace

TEST_CASE("a search finds each planted sequence that scores well, and includes no other") {
  const auto& [profiles, sequences, results] = planted();
  std::size_t strong = 0;
  for (std::size_t n = 0; n < profiles.size(); ++n) {
    const std::vector<Hit>& hits = results[n].hits;
    CHECK(results[n].counts.targets == 9000);
    CHECK(std::ranges::is_sorted(hits, {}, &Hit::evalue));
    for (const Hit& hit : hits) {
      CHECK(hit.target.name == sequences[hit.index].name);
      if (hit.included) CHECK(hit.index % 150 == 0);
    }
    const Model model = configure(profiles[n]);
    for (std::size_t index = 0; index < sequences.size(); index += 150) {
      if (reference::score(model, sequences[index].residues).bits < 20) continue;
      ++strong;
      CHECK(std::ranges::count(hits, index, &Hit::index) == 1);
    }
  }
  CHECK(strong >= 30);
}

TEST_CASE("threads, files and a missing calibration change nothing") {
  const auto& [profiles, sequences, results] = planted();
  std::string fasta;
  for (const Sequence& s : sequences) {
    fasta.append(">").append(s.name + " invented\n" + to_text(Alphabet::amino, s.residues) + "\n");
  }
  std::vector<Profile> bare = profiles;
  for (Profile& profile : bare) profile.calibration.reset();
  SearchOptions options;
  options.threads = 3;
  CHECK(search(bare, SequenceFile{Source::from_text(fasta)}, options) == results);
}

TEST_CASE("shards, written and read, merge into the whole run") {
  const auto& [profiles, sequences, results] = planted();
  const auto shard = [&all = sequences, &library = profiles](std::size_t from, std::size_t to) {
    const Shard made = search_shard(library, std::span(all).subspan(from, to - from));
    Shard read = read_shard(Source::from_text(serialise(made)));
    CHECK(read == made);
    return read;
  };
  Shard whole = shard(0, 1), rest = shard(1, 1);
  merge(rest, shard(1, 4000));
  merge(rest, shard(4000, 9000));
  merge(whole, rest);
  CHECK(finish(whole) == results);
}

TEST_CASE("shards of other profiles or settings do not merge, and damaged ones are not read") {
  const std::vector<Profile>& profiles = planted().profiles;
  const auto part = std::span(planted().sequences).first(10);
  Shard shard = search_shard(profiles, part);
  SearchOptions options;
  options.null2 = false;
  check_refuses([&] { merge(shard, search_shard(profiles, part, options)); },
                {"different options"});
  const auto refuses_change = [&](auto change) {
    std::vector<Profile> changed = profiles;
    change(changed[1]);
    check_refuses([&] { merge(shard, search_shard(changed, part)); }, {"different profiles"});
  };
  refuses_change([](Profile& p) { std::ranges::reverse(p.match[7]); });
  refuses_change([](Profile& p) { std::swap(p.transitions[7].mm, p.transitions[7].md); });
  refuses_change([](Profile& p) { p.annotation.gathering = Cutoff{21.5, 21.5}; });

  const std::string bytes = serialise(shard);
  const auto read = [](std::string text) {
    read_shard(Source::from_text(std::move(text), "a.shard"));
  };
  for (std::size_t n = 0; n < bytes.size(); n += 7) {
    check_refuses([&] { read(bytes.substr(0, n)); }, {"a.shard"});
    check_refuses(
        [&] { read(std::string(bytes).replace(n, 1, 1, static_cast<char>(bytes[n] ^ 4))); },
        {"a.shard"});
  }
  check_refuses([&] { read("stripehmm shard 3\n........"); }, {"another version"});
  shard.results[0].hits = {hit_with("a", std::nan(""), 0.1, {0.1})};
  shard.results[0].hits[0].domains[0].nodes = {1, 1};
  check_refuses([&] { read(serialise(shard)); }, {"malformed"});
}

TEST_CASE("a scan has the scores of a search, and counts profiles") {
  const auto& [profiles, sequences, results] = planted();
  std::map<std::pair<std::uint64_t, std::uint64_t>, double> searched, scanned;
  for (std::size_t n = 0; n < results.size(); ++n) {
    for (const Hit& hit : results[n].hits) searched[{n, hit.index}] = hit.bits;
  }
  SearchOptions options;
  options.threads = 2;
  std::uint64_t next = 0;
  scan(profiles, sequences, options, [&, &all = sequences](const QueryResult& result) {
    CHECK(result.query.name == all[next].name);
    CHECK(result.search_space == 3);
    for (const Hit& hit : result.hits) scanned[{hit.index, next}] = hit.bits;
    ++next;
  });
  CHECK(next == 9000);
  CHECK(scanned == searched);
}

TEST_CASE("a library too large to keep its tables gives the same hits") {
  const std::vector<Profile> library(1000, planted().profiles[2]);
  const std::vector<QueryResult> results =
      search(library, std::span(planted().sequences).subspan(1, 5));
  CHECK(results.back() == results.front());
  CHECK(results.back().counts.targets == 5);
}

TEST_CASE("a prepared library gives the results of its profiles, whatever it has been used for") {
  std::vector<Profile> profiles = planted().profiles;
  profiles[0].calibration.reset();
  for (Profile& profile : profiles) profile.annotation.gathering = Cutoff{25, 20};
  const auto some = std::span(planted().sequences).first(1000);
  for (SearchOptions options : {SearchOptions{}, SearchOptions{{.mode = {.mode = Mode::glocal},
                                                 .filters = {.msv = 0.1}}}}) {
    const PreparedLibrary library(profiles, options);
    const auto check_same = [&] {
      const std::vector<QueryResult> expected = search(profiles, some, options);
      CHECK_FALSE(expected.back().hits.empty());
      CHECK(search(library, some, options) == expected);
      CHECK(search_shard(library, some, options) == search_shard(profiles, some, options));
      CHECK(scan_all(library, some, options) == scan_all(profiles, some, options));
    };
    check_same();
    options.filters = {.msv = options.filters.msv, .viterbi = 0.1, .forward = 0.01, .bias = false};
    options.null2 = options.alignments = false;
    check_same();
    options.thresholds.cutoff = CutoffKind::gathering;
    check_same();
  }
}

TEST_CASE("threads share a prepared library while it builds its tables") {
  std::vector<Profile> profiles;
  while (profiles.size() < 90)
    profiles.push_back(planted().profiles[profiles.size() % 3]);  // Two groups.
  const auto some = std::span(planted().sequences).first(301);
  SearchOptions options;
  const std::vector<QueryResult> expected = scan_all(profiles, some, options);
  CHECK(std::ranges::any_of(expected, [](const QueryResult& r) { return r.hits.size() >= 30; }));
  options.threads = 2;
  const PreparedLibrary library(std::move(profiles), options);
  std::vector<std::future<std::vector<QueryResult>>> calls(3);
  for (auto& call : calls) {
    call = std::async(std::launch::async, [&] { return scan_all(library, some, options); });
  }
  for (auto& call : calls) CHECK(call.get() == expected);
}

TEST_CASE(
    "a prepared library refuses bad profiles at once, and options that its tables do not fit") {
  std::vector<Profile> profiles = planted().profiles;
  const PreparedLibrary library(profiles);
  const auto refuses = [&](const SearchOptions& options, const std::string& cause) {
    const SequenceFile none{"/no/such/file"};
    check_refuses([&] { search(library, none, options); }, {cause});
    check_refuses([&] { search_shard(library, none, options); }, {cause});
    check_refuses([&] { scan_all(library, {}, options); }, {cause});
  };
  refuses({{.mode = {.mode = Mode::glocal}}}, "another mode");
  refuses({{.filters = no_filters}}, "F1");
  refuses({{.thresholds = {.cutoff = CutoffKind::noise}}}, "no NC cutoff");
  SearchOptions narrow;
  narrow.isa = supported_isas().front();
  if (narrow.isa != widest_isa()) refuses(narrow, "another instruction set");

  check_refuses([] { PreparedLibrary({}, {}); }, {"at least one profile"});
  profiles[2].match[1][0] = -1;
  check_refuses([&] { PreparedLibrary(profiles, {}); }, {"family3", "not a probability"});
}

TEST_CASE("an exception from the progress callback ends a search") {
  SearchOptions options;
  options.threads = 2;
  int calls = 0;
  options.progress = [&](std::uint64_t) { throw ++calls; };
  CHECK_THROWS_AS(search(planted().profiles, planted().sequences, options), int);
  CHECK(calls == 1);
}

TEST_CASE("a search refuses, before it starts, what it cannot do") {
  std::vector<Profile> profiles = planted().profiles;
  const auto refuses = [&](const SearchOptions& options, std::initializer_list<std::string> parts) {
    check_refuses([&] { search(profiles, SequenceFile{"/no/such/file"}, options); }, parts);
  };
  profiles[1].annotation.gathering = Cutoff{20, 20};
  refuses({{.thresholds = {.cutoff = CutoffKind::gathering}}}, {"GA", "family1, family3"});
  refuses({{.thresholds = {.search_space = 0}}}, {"search space"});
  refuses({{.filters = {.msv = -1}}}, {"P-value"});
  profiles.push_back(Families(2).family(10, Alphabet::dna));
  refuses({}, {"amino", "DNA"});
}

TEST_CASE("thresholds go by E-value, by score or by the profile's cutoff") {
  const QueryResult raw{
      .counts = {.targets = 1000},
      .hits = {hit_with("weak", 5, 0.005, {0.5}), hit_with("none", 1, 0.02, {0.5}),
               hit_with("good", 30, 1e-9, {1e-8, 0.004, 0.006})}};
  QueryResult result = raw;
  apply_thresholds(result, {});
  REQUIRE(result.hits.size() == 2);
  const Hit& good = result.hits[0];
  CHECK((good.included && !result.hits[1].included));
  CHECK(good.evalue == doctest::Approx(1e-6).scale(0));
  CHECK(good.domains[1].conditional_evalue == doctest::Approx(0.008));
  CHECK(good.domains[1].independent_evalue == doctest::Approx(4));
  CHECK((good.domains[1].included && good.domains[2].reported && !good.domains[2].included));

  result = raw;
  apply_thresholds(result,
                   {.report = {.bits = 1}, .report_domain = {.bits = 2}, .search_space = 10});
  REQUIRE(result.hits.size() == 3);
  CHECK(result.hits[2].evalue == doctest::Approx(0.2));
  CHECK_FALSE(result.hits[2].domains[0].reported);

  result = raw;
  for (Hit& hit : result.hits) hit.cutoff = Cutoff{5, 10};
  apply_thresholds(result, {.cutoff = CutoffKind::trusted});
  REQUIRE(result.hits.size() == 2);
  CHECK(result.hits[1].included);
  CHECK((result.hits[0].domains[0].included && !result.hits[0].domains[1].reported));
}

TEST_CASE("Pfam's table ranks domains as the hits are ranked") {
  QueryResult raw{
      .counts = {.targets = 1},
      .hits = {hit_with("likely", 30, 1e-9, {1e-9}), hit_with("high", 40, 1e-8, {1e-8})}};
  raw.hits[1].domains[0].bits = 40;
  for (const bool by_score : {false, true}) {
    QueryResult result = raw;
    apply_thresholds(result, by_score ? Thresholds{.include = {.bits = 1}} : Thresholds{});
    CHECK(split(format_pfam_tables(result), '\n').back().starts_with(by_score ? "likely" : "high"));
  }
}

TEST_CASE("of two domains with one alignment the better is reported") {
  QueryResult result{.counts = {.targets = 1},
                     .hits = {hit_with("a", 30, 1e-9, {1e-5, 1e-8, 1e-8})}};
  result.hits[0].counts.overlaps = 2;
  apply_thresholds(result, {});
  const std::vector<DomainHit>& domains = result.hits[0].domains;
  CHECK((!domains[0].reported && domains[1].reported && !domains[2].reported));
}

TEST_CASE("E-values of the other modes are not too low on random sequences") {
  Families random(3);
  const std::vector<Profile> profiles{random.family(30), random.family(70)};
  std::vector<Sequence> sequences(4000);
  for (Sequence& sequence : sequences) sequence.residues = random.noise(100 + random.below(300));
  for (const Mode mode : {Mode::glocal, Mode::swentry}) {
    const SearchOptions options{{.mode = {.mode = mode},
                                 .filters = {.msv = 1, .viterbi = 1, .forward = 0.02},
                                 .thresholds = {.report = {.evalue = 40}}}};
    for (const QueryResult& result : search(profiles, sequences, options)) {
      CHECK(result.hits.size() <= 80);
      CHECK(result.hits.size() >= 4);
    }
  }
}

TEST_CASE("no name or description breaks a table") {
  QueryResult result = planted().results[1];
  result.hits.resize(1);
  result.hits[0].domains.resize(1);
  result.hits[0].domains[0].reported = true;
  result.hits[0].target.name = "#a b";
  result.hits[0].target.description = "\"one\ttwo\nthree";
  for (const std::string& row :
       {format_target_table(result, false), format_domain_table(result, false)}) {
    CHECK(row.starts_with("\\#a_b "));
    CHECK(row.ends_with(" \"one two three\n"));
  }
  const std::vector<std::string> lines = split(format_tsv(result, Job::search, true), '\n');
  REQUIRE(lines.size() == 2);
  CHECK(split(lines[1], '\t').size() == split(lines[0], '\t').size());
  CHECK(split(lines[1], '\t').back() == "\"\"\"one two three\"");
}

}  // namespace stripehmm::test
