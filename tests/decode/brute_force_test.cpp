// Every kind of decoding, on the reference and on every kernel, against paths listed one by one.
#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include "decode/engines.hpp"
#include "stripehmm/coefficients.hpp"
#include "stripehmm/counts.hpp"
#include "support/all_paths.hpp"

using namespace stripehmm;
using namespace stripehmm::test;

namespace {

constexpr Code stop = stop_code(Alphabet::dna);

/// A model of one to four nodes under a random rule, with zeros, and a short sequence.
class TinyCase {
 public:
  explicit TinyCase(std::uint32_t seed) : random_(seed) {
    profile = {.name = "tiny", .alphabet = Alphabet::dna, .match = Grid<double>(1, 4)};
    for (std::size_t M = 1 + below(4); M > 0; --M) {
      std::ranges::copy(distribution(4), profile.match.add_row().begin());
    }
    mode = {.mode = static_cast<Mode>(below(5)),
            .hits = below(3) == 0 ? Hits::multi : Hits::single,
            .ambiguity = Ambiguity::sum};
    if (below(2) == 0) mode.mode = Mode::own;
    profile.own = parameters();
    model = configure(profile, mode);
    for (std::size_t L = below(model.hits == Hits::multi ? 4 : 6); L > 0; --L) {
      x.push_back(static_cast<Code>(below(below(6) == 0 ? code_count(Alphabet::dna) : 4)));
    }
    paths = PathLister(model, scored()).paths;
    for (const ListedPath& listed : paths) odds += listed.odds();
  }

  Residues scored() const { return model.scored_part(x); }

  std::vector<double> distribution(std::size_t size) {
    std::vector<double> p(size);
    for (double& value : p) value = below(7) == 0 ? 0 : 1.0 + below(9);
    p[below(size)] += 1;
    const double sum = std::accumulate(p.begin(), p.end(), 0.0);
    for (double& value : p) value /= sum;
    return p;
  }

  Profile profile;
  ModeOptions mode;
  Model model;
  std::vector<Code> x;
  std::vector<ListedPath> paths;
  double odds = 0;

 private:
  std::uint32_t below(std::size_t end) { return random_() % end; }

  BracketParameters parameters() {
    auto m = distribution(4), b = distribution(3);
    for (auto* p : {&m, &b}) {  // Named modes need an ordinary route.
      for (double& value : *p) value *= 0.875;
      (*p)[below(p->size() - 1)] += 0.125;
    }
    const auto i = distribution(2), d = distribution(2);
    BracketParameters own{{m[0], m[1], m[2], i[0], i[1], d[0], d[1]}, b[0], b[1], b[2]};
    own.mw = m[3];
    if (below(2) == 0) own.zz = below(4) / 4.0;
    if (below(2) == 0) own.ww = below(4) / 4.0;
    own.nn = below(3) / 4.0;
    own.cc = below(3) / 5.0;
    own.insert = distribution(4);
    return own;
  }

  std::mt19937 random_;
};

template <class Test>
void for_each_case(std::uint32_t count, Test test) {
  for (std::uint32_t seed = 1; seed <= count; ++seed) {
    TinyCase tiny(seed);
    for (const Engine& engine : engines()) {
      INFO("seed ", seed, ", ", engine.name);
      test(tiny, PreparedProfile(tiny.model, engine.isa), engine.options);
    }
  }
}

/// Float arithmetic over a few dozen operations, and a log-add that is good to 1e-6.
constexpr double tolerance = 2e-5;

bool near(double a, double b) { return a == b || std::abs(a - b) <= tolerance; }

/// What must be zero is exactly zero.
template <class A, class B>
bool all_near(const A& found, const B& expected) {
  return std::ranges::equal(found, expected,
                            [](double a, double b) { return b == 0 ? a == 0 : near(a, b); });
}

/// Calls `visit(state, k, i)` for each residue, where the state is one of "NMIJC".
template <class Visit>
void for_each_emission(const Path& path, std::size_t L, Visit visit) {
  std::size_t i = 1;
  for (const PathHit& hit : path.hits) {
    const char flank = hit.first_step == 0 ? 'N' : 'J';
    for (const auto& [state, k, residue] : path.steps_of(hit)) {
      for (; i + (state == State::deletion ? 0 : 1) <= residue; ++i) visit(flank, 0, i);
      if (state != State::deletion) visit(state == State::match ? 'M' : 'I', k, i++);
    }
  }
  for (; i <= L; ++i) visit('C', 0, i);
}

float& cell(Posteriors& p, char state, std::size_t k, std::size_t i) {
  if (k > 0) return (state == 'M' ? p.match : p.insert)[i][k];
  return state == 'N' ? p.residues[i].n : state == 'J' ? p.residues[i].j : p.residues[i].c;
}

Posteriors listed_posteriors(const TinyCase& tiny) {
  const std::size_t L = tiny.scored().size();
  const Grid<float> zeros(L + 1, tiny.model.length() + 1);
  Posteriors p{{std::log(tiny.odds), std::vector<ResiduePosterior>(L + 1)}, zeros, zeros};
  for (const ListedPath& listed : tiny.paths) {
    if (listed.odds() == 0) continue;
    const auto share = static_cast<float>(listed.odds() / tiny.odds);
    for_each_emission(listed.path, L, [&](char state, std::size_t k, std::size_t i) {
      cell(p, state, k, i) += share;
    });
    for (const PathHit& hit : listed.path.hits) {
      if (hit.first_residue == 0) continue;
      p.residues[hit.first_residue].begin += share;
      p.residues[hit.last_residue].end += share;
    }
  }
  return p;
}

std::vector<float> flatten(const HitPosteriors& p) {
  std::vector<float> values;
  for (const auto& r : p.residues) values.insert(values.end(), {r.n, r.j, r.c, r.begin, r.end});
  return values;
}

void count_hit(const Path& path, const PathHit& hit, double share, Counts& counts) {
  Step last{State::match, 0};
  for (const Step& step : path.steps_of(hit)) {
    Transitions& t = counts.transitions[last.node];
    const std::array<std::array<double*, 3>, 3> table{
        {{&t.mm, &t.mi, &t.md}, {&t.im, &t.ii, nullptr}, {&t.dm, nullptr, &t.dd}}};
    if (last.node > 0 || !hit.direct_entry) {
      *table[static_cast<int>(last.state)][static_cast<int>(step.state)] += share;
    }
    last = step;
  }
  if (hit.direct_exit) counts.exit[last.node] += share;
  if (hit.first_node == 0) return;
  (hit.direct_entry ? counts.entry : counts.wing_entry)[hit.first_node] += share;
  if (!hit.direct_exit || last.state != State::match) counts.wing_exit[hit.last_node] += share;
}

Counts listed_counts(const TinyCase& tiny) {
  Counts counts(Alphabet::dna, tiny.model.length());
  const auto& background = std::get<BracketParameters>(tiny.profile.own).insert;
  for (const ListedPath& listed : tiny.paths) {
    if (listed.odds() == 0) continue;
    const double share = listed.odds() / tiny.odds;
    Flanks& f = counts.flanks;
    for_each_emission(listed.path, tiny.scored().size(),
                      [&](char state, std::size_t k, std::size_t i) {
                        if (k == 0) (state == 'N' ? f.nn : state == 'J' ? f.jj : f.cc) += share;
                        const std::span<double> letters = state == 'M'   ? counts.match[k]
                                                          : state == 'I' ? counts.insert[k]
                                                          : state == 'N' ? counts.n_emissions
                                                          : state == 'J' ? counts.j_emissions
                                                                         : counts.c_emissions;
                        std::array<double, 4> parts{};
                        for (std::size_t a = 0; a < 4; ++a) {
                          if ((letters_of(Alphabet::dna, tiny.x[i - 1]) >> a & 1) == 0) continue;
                          parts[a] = state == 'M' ? tiny.profile.match[k][a] : background[a];
                        }
                        const double whole = std::accumulate(parts.begin(), parts.end(), 0.0);
                        for (std::size_t a = 0; a < 4 && tiny.x[i - 1] != stop; ++a) {
                          letters[a] += share * parts[a] / whole;
                        }
                      });
    for (const PathHit& hit : listed.path.hits) count_hit(listed.path, hit, share, counts);
    for (double* once : {&f.nb, &f.ec, &f.ct}) *once += share;
    f.jb = f.ej += share * static_cast<double>(listed.path.hits.size() - 1);
  }
  return counts;
}

std::vector<double> flatten(const Counts& c) {
  const Flanks& f = c.flanks;
  std::vector<double> values{f.nn, f.nb, f.ec, f.ej, f.jj, f.jb, f.cc, f.ct};
  for (const std::span<const double> part : std::initializer_list<std::span<const double>>{
           c.match.values(), c.insert.values(), c.n_emissions, c.j_emissions, c.c_emissions,
           c.entry, c.exit, c.wing_entry, c.wing_exit}) {
    values.insert(values.end(), part.begin(), part.end());
  }
  for (const Transitions& t : c.transitions) {
    values.insert(values.end(), {t.mm, t.mi, t.md, t.im, t.ii, t.dm, t.dd});
  }
  return values;
}

std::size_t index_of(const TinyCase& tiny, const Path& path) {
  const auto found = std::ranges::find(tiny.paths, path, &ListedPath::path);
  REQUIRE(found != tiny.paths.end());
  return found - tiny.paths.begin();
}

double probability(const TinyCase& tiny, const Profile& profile) {
  const Model model = configure(profile, tiny.mode);
  double odds = 0;
  for (const ListedPath& listed : PathLister(model, tiny.scored()).paths) odds += listed.odds();
  return std::exp(model.to_score(std::log(odds), tiny.scored()).log_prob);
}

}  // namespace

TEST_CASE("posteriors are the shares of the listed paths") {
  Workspace workspace;
  for_each_case(500, [&](const TinyCase& tiny, const auto& profile, const auto& options) {
    const Posteriors expected = listed_posteriors(tiny);
    const Posteriors found = posteriors(profile, tiny.x, workspace, options);
    CHECK(near(found.log_odds, expected.log_odds));
    CHECK(all_near(found.match.values(), expected.match.values()));
    CHECK(all_near(found.insert.values(), expected.insert.values()));
    CHECK(all_near(flatten(found), flatten(expected)));
    CHECK(
        all_near(flatten(hit_posteriors(profile, tiny.x, workspace, options)), flatten(expected)));
  });
}

TEST_CASE("expected counts are the mean counts of the listed paths") {
  Workspace workspace;
  for_each_case(500, [&](const TinyCase& tiny, const auto& profile, const auto& options) {
    CHECK(all_near(flatten(expected_counts(profile, tiny.x, workspace, options)),
                   flatten(listed_counts(tiny))));
  });
}

TEST_CASE("path_log_odds gives each listed path its weight") {
  for (std::uint32_t seed = 1; seed <= 200; ++seed) {
    const TinyCase tiny(seed);
    INFO("seed ", seed);
    CHECK(std::ranges::all_of(tiny.paths, [&](const ListedPath& listed) {
      return near(path_log_odds(tiny.model, tiny.x, listed.path), std::log(listed.odds()));
    }));
  }
}

TEST_CASE("the Viterbi path is the heaviest listed path") {
  Workspace workspace;
  for_each_case(500, [&](const TinyCase& tiny, const auto& profile, const auto& options) {
    const ViterbiPath found = viterbi_path(profile, tiny.x, workspace, options);
    double best = 0;
    for (const ListedPath& listed : tiny.paths) best = std::max(best, listed.odds());
    CHECK(near(found.log_odds, std::log(best)));
    REQUIRE(found.path.hits.empty() == (best == 0));
    if (best > 0) CHECK(near(tiny.paths[index_of(tiny, found.path)].odds() / best, 1));
  });
}

TEST_CASE("no listed path is more accurate than the optimal-accuracy path") {
  Workspace workspace;
  for_each_case(500, [&](const TinyCase& tiny, const auto& profile, const auto& options) {
    const AccuratePath found = optimal_accuracy_path(profile, tiny.x, workspace, options);
    REQUIRE(found.path.hits.empty() == (tiny.odds == 0));
    if (tiny.odds == 0) return;
    Posteriors p = listed_posteriors(tiny);
    const auto along = [&](const Path& path) {
      std::vector<float> values(1);
      for_each_emission(path, tiny.scored().size(), [&](char state, std::size_t k, std::size_t i) {
        values.push_back(cell(p, state, k, i));
      });
      return values;
    };
    double best = 0;
    for (const ListedPath& listed : tiny.paths) {
      const auto values = along(listed.path);
      best = std::max(best, std::accumulate(values.begin(), values.end(), 0.0));
    }
    CHECK(near(found.accuracy, best));
    CHECK(std::ranges::equal(found.posterior, along(tiny.paths[index_of(tiny, found.path)].path),
                             near));
    std::vector<float> usage(p.match.columns());
    for (std::size_t n = 0; n < p.match.values().size(); ++n) {
      usage[n % usage.size()] += p.match.values()[n];
    }
    CHECK(all_near(found.match_usage, usage));
  });
}

TEST_CASE("paths are drawn in proportion to their weights") {
  constexpr double draws = 1000;
  Workspace workspace;
  for_each_case(80, [&](const TinyCase& tiny, const auto& profile, const auto& options) {
    std::vector<double> drawn(tiny.paths.size());
    Random random(7);
    const auto take = [&](const Path& path) { ++drawn[index_of(tiny, path)]; };
    CHECK(near(sample_paths(profile, tiny.x, draws, random, take, workspace, options),
               std::log(tiny.odds)));
    for (std::size_t n = 0; n < drawn.size(); ++n) {
      // Five standard deviations, and two more draws for a rare path.
      const double mean = tiny.odds > 0 ? draws * tiny.paths[n].odds() / tiny.odds : 0;
      CHECK(std::abs(drawn[n] - mean) <= 5 * std::sqrt(mean) + (mean > 0 ? 2 : 0));
    }
  });
}

TEST_CASE("coefficients predict the probability after each change of a sweep") {
  for_each_case(200, [&](TinyCase tiny, const auto& profile, const auto& options) {
    const Residues x = tiny.x;
    const SweepOptions sweeping{.kernel = options.kernel, .matrix_bytes = options.matrix_bytes};
    if (tiny.model.hits == Hits::multi) {
      CHECK_THROWS(NodeSweep(profile, {&x, 1}, sweeping));
      return;
    }
    Profile changed = tiny.profile;
    double before = probability(tiny, changed);
    for (NodeSweep sweep(profile, {&x, 1}, sweeping); !sweep.done();) {
      const Coefficients& c = sweep.coefficients();
      const std::vector<double> e = tiny.distribution(4);
      std::ranges::copy(e, changed.match[sweep.node()].begin());
      const double after = probability(tiny, changed);
      CHECK(near(c.log_scale[0], std::log(before)));
      const double predicted =
          std::inner_product(e.begin(), e.end(), c.letters[0].begin(), c.constant[0]);
      if (before > 0) CHECK(near(std::log(predicted), std::log(after / before)));
      sweep.advance(e);
      before = after;
    }
  });
}

TEST_CASE("the generator is HMMER's") {
  Random random(42);
  CHECK(random.uniform() * 0x1p32 == 432788820.0);
  CHECK(random.uniform() * 0x1p32 == 3613595717.0);
}
