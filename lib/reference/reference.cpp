// Forward, Backward and Viterbi as the textbook has them (Durbin et al. 1998, chapter 5), in
// natural logs. Each route is a term of its own: nothing is retracted, folded or mirrored, so that
// this checks those steps of the kernels.
#include "stripehmm/reference.hpp"

#include <algorithm>
#include <cmath>
#include <initializer_list>
#include <limits>
#include <utility>
#include <vector>

namespace stripehmm::reference {
namespace {

constexpr double never = -std::numeric_limits<double>::infinity();

double best(std::initializer_list<double> terms) { return std::max(terms); }

double sum(std::initializer_list<double> terms) {
  const double* top = std::max_element(terms.begin(), terms.end());
  double rest = 0;
  for (const double& term : terms) {
    // A term 50 nats down is under a millionth of the sum's last bit.
    if (&term != top && term > *top - 50) rest += std::exp(term - *top);
  }
  return rest > 0 ? *top + std::log1p(rest) : *top;
}

Grid<double> logs(Grid<double> grid) {
  for (double& value : grid.values()) value = std::log(value);
  return grid;
}

struct LogWeights {
  LogWeights(const Model& source, std::size_t target_length)
      : model(source),
        M(source.length()),
        match(logs(source.match)),
        insert(source.insert.empty() ? Grid<double>(M + 1, match.columns()) : logs(source.insert)),
        t(source.transitions),
        x(source.flanks(target_length)),
        delete_exit(source.deletes_exit ? 0 : never),
        silent_path(source.hits == Hits::single ? 0 : never) {
    for (Transitions& n : t) {
      for (double* p : {&n.mm, &n.mi, &n.md, &n.im, &n.ii, &n.dm, &n.dd}) *p = std::log(*p);
    }
    for (double* p : {&x.nn, &x.nb, &x.ec, &x.ej, &x.jj, &x.jb, &x.cc, &x.ct}) *p = std::log(*p);
  }

  const Model& model;
  std::size_t M;
  Grid<double> match, insert;
  std::vector<Transitions> t;
  Flanks x;
  double delete_exit, silent_path;
};

struct Row {
  explicit Row(std::size_t M) : m(M + 1, never), i(m), d(m) {}

  void keep(Matrix* matrix, std::size_t row) const {
    if (!matrix) return;
    std::copy(m.begin(), m.end(), matrix->match[row].begin());
    std::copy(i.begin(), i.end(), matrix->insert[row].begin());
    std::copy(d.begin(), d.end(), matrix->deletion[row].begin());
    matrix->special[row] = x;
  }

  std::vector<double> m, i, d;
  SpecialStates x{never, never, never, never, never};
  double silent = never;  // C (in Backward, N) on the path that has no match.
};

template <double (*combine)(std::initializer_list<double>)>
double forward(const LogWeights& w, Residues residues, Matrix* kept) {
  const std::size_t M = w.M;
  double all_deleted = w.t[0].md + w.silent_path;
  for (std::size_t k = 1; k < M; ++k) all_deleted += w.t[k].dd;

  Row row(M), last(M);
  row.x.n = 0;
  row.x.b = w.x.nb;
  row.silent = row.x.b + all_deleted + w.x.ec;
  row.keep(kept, 0);
  for (std::size_t i = 1; i <= residues.size(); ++i) {
    std::swap(row, last);
    const Code code = residues[i - 1];
    double wing = never;  // D_(k-1) of the last row, reached from B by deletions alone.
    double e = never;
    for (std::size_t k = 1; k <= M; ++k) {
      const Transitions& before = w.t[k - 1];
      const double from_match = k == 1 ? last.x.b : last.m[k - 1];
      row.m[k] = w.match[k][code] + combine({from_match + before.mm, last.i[k - 1] + before.im,
                                             last.d[k - 1] + before.dm, wing + before.dm,
                                             last.x.b + w.model.log_entry[k]});
      row.i[k] = w.insert[k][code] + combine({last.m[k] + w.t[k].mi, last.i[k] + w.t[k].ii});
      row.d[k] = combine({row.m[k - 1] + before.md, row.d[k - 1] + before.dd});
      wing = k == 1 ? last.x.b + before.md : wing + before.dd;
      e = k == M ? combine({e, row.m[k], row.d[k]})
                 : combine({e, row.m[k] + w.model.log_exit[k], row.d[k] + w.delete_exit});
    }
    const double flank = std::log(w.model.flank[code]);
    row.x.e = e;
    row.x.n = last.x.n + w.x.nn + flank;
    row.x.j = combine({last.x.j + w.x.jj + flank, e + w.x.ej});
    row.x.c = combine({last.x.c + w.x.cc + flank, e + w.x.ec});
    row.x.b = combine({row.x.n + w.x.nb, row.x.j + w.x.jb});
    row.silent = combine({last.silent + w.x.cc + flank, row.x.b + all_deleted + w.x.ec});
    row.keep(kept, i);
  }
  return combine({row.x.c, row.silent}) + w.x.ct;
}

double backward(const LogWeights& w, Residues residues, Matrix* kept) {
  const std::size_t M = w.M, L = residues.size();
  std::vector<double> wing(M + 1, 0);  // From D_k to E by deletions alone.
  for (std::size_t k = M - 1; k >= 1; --k) wing[k] = sum({w.t[k].dd + wing[k + 1], w.delete_exit});

  Row row(M), next(M);  // Past row L, `next` is all zero, so the code that it emits is immaterial.
  for (std::size_t i = L + 1; i-- > 0; std::swap(row, next)) {
    const Code code = i < L ? residues[i] : 0;
    const auto match = [&](std::size_t k) { return next.m[k] + w.match[k][code]; };
    double b = never;
    for (std::size_t k = M; k >= 1; --k) {
      if (k < M) row.d[k] = sum({w.t[k].dm + match(k + 1), w.t[k].dd + row.d[k + 1]});
      b = sum({b, w.model.log_entry[k] + match(k)});
    }
    const double flank = std::log(w.model.flank[code]);
    row.x.b = sum({b, w.t[0].mm + match(1), w.t[0].md + row.d[1]});
    row.x.c = i == L ? w.x.ct : next.x.c + w.x.cc + flank;
    row.x.j = sum({next.x.j + w.x.jj + flank, row.x.b + w.x.jb});
    row.x.n = sum({next.x.n + w.x.nn + flank, row.x.b + w.x.nb});
    row.x.e = sum({row.x.c + w.x.ec, row.x.j + w.x.ej});
    row.silent =
        sum({next.silent + w.x.nn + flank, w.x.nb + w.t[0].md + wing[1] + w.silent_path + row.x.e});
    row.m[M] = row.x.e;
    for (std::size_t k = 1; k < M; ++k) {
      const Transitions& t = w.t[k];
      const double insert = next.i[k] + w.insert[k][code];
      row.i[k] = sum({t.im + match(k + 1), t.ii + insert});
      row.m[k] = sum({t.mm + match(k + 1), t.mi + insert, t.md + row.d[k + 1],
                      t.md + wing[k + 1] + row.x.e, w.model.log_exit[k] + row.x.e});
    }
    row.keep(kept, i);
  }
  return sum({next.x.n, next.silent});
}

double run(const Model& model, Residues residues, Algorithm algorithm, std::size_t target_length,
           Matrix* kept) {
  validate(model.alphabet, residues);
  const LogWeights weights(model, target_length);
  if (algorithm == Algorithm::backward) return backward(weights, residues, kept);
  return algorithm == Algorithm::forward ? forward<sum>(weights, residues, kept)
                                         : forward<best>(weights, residues, kept);
}

}  // namespace

Score score(const Model& model, Residues residues, Algorithm algorithm) {
  const Residues scored = model.scored_part(residues);
  return model.to_score(run(model, scored, algorithm, scored.size(), nullptr), scored);
}

Matrix matrix(const Model& model, Residues residues, Algorithm algorithm,
              std::optional<std::size_t> target_length) {
  const Residues scored = model.scored_part(residues);
  Matrix kept(scored.size(), model.length());
  kept.log_odds = run(model, scored, algorithm, target_length.value_or(scored.size()), &kept);
  return kept;
}

}  // namespace stripehmm::reference
