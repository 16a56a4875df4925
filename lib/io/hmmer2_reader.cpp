// A HMMER2 file is decoded twice: as HMMER2 reads it, for its own mode, and as HMMER3 does.
#include <fmt/core.h>

#include <cmath>
#include <span>
#include <utility>
#include <vector>

#include "io/distribution.hpp"
#include "io/hmmer_header.hpp"

namespace stripehmm::detail {
namespace {

// An integer s stands for 2^(s/1000) times a reference, and `*` for 0.
double read_odds(Fields& fields) {
  constexpr std::string_view what = "a score (an integer, or \"*\")";
  constexpr int largest = 100'000;  // Far above a real score, and far from overflow.
  const std::string_view word = fields.word(what);
  if (word == "*") return 0;
  const std::optional<int> score = to_number<int>(word);
  if (!score || *score > largest) fields.fail(what, word);
  return std::exp2(*score / 1000.0);
}

class Hmmer2Parser {
 public:
  explicit Hmmer2Parser(Lines& lines) : lines_(lines) {}

  Profile parse() && {
    header_ = read_hmmer_header(
        lines_, profile_, [this](std::string_view tag, Fields& fields) { read_tag(tag, fields); });
    const std::size_t letters = letter_count(profile_.alphabet);
    if (!has_flanks_) lines_.place.fail("the header has no XT line");
    if (!has_null_loop_) lines_.place.fail("the header has no NULT line");
    if (own_.background.size() != letters) {
      lines_.place.fail(fmt::format("the header has no NULE line of {} scores", letters));
    }
    for (double& value : own_.background) value /= static_cast<double>(letters);
    profile_.match = own_.insert = Grid<double>(1, letters);

    read_begin();
    for (std::size_t k = 1; k <= header_.length; ++k) read_node(k);
    read_terminator(lines_, header_.length);
    finish_entry();
    normalise(own_.background);
    profile_.own = std::move(own_);
    return std::move(profile_);
  }

 private:
  void read_tag(std::string_view tag, Fields& fields) {
    const auto read_pair = [&](double& first, double& second) {
      first = read_odds(fields);
      second = read_odds(fields);
      normalise_each(first, second);
    };
    if (tag == "XT") {
      Flanks& flanks = own_.flanks;
      read_pair(flanks.nb, flanks.nn);
      read_pair(flanks.ec, flanks.ej);
      read_pair(flanks.ct, flanks.cc);
      read_pair(flanks.jb, flanks.jj);
      has_flanks_ = true;
    } else if (tag == "NULT") {
      double stop = 0;
      read_pair(own_.null_loop, stop);
      has_null_loop_ = true;
    } else if (tag == "NULE") {
      own_.background.clear();
      while (!fields.rest().empty()) own_.background.push_back(read_odds(fields));
    }
  }

  void read_begin() {
    Fields fields = next_fields(lines_);
    Transitions t{.im = 1, .dm = 1};
    t.mm = read_odds(fields);
    read_odds(fields);
    t.md = read_odds(fields);
    fields.require_end();
    normalise_each(t.mm, t.md);
    profile_.transitions.push_back(t);
    own_.transitions.push_back(t);
    own_.entry.push_back(0);
    own_.exit.push_back(0);
  }

  // Returns the row's sum before it was normalised.
  double read_emissions(Fields& fields, std::span<double> row) const {
    for (std::size_t a = 0; a < row.size(); ++a) row[a] = own_.background[a] * read_odds(fields);
    const double sum = sum_of(row);
    normalise(row);
    return sum;
  }

  void read_node(std::size_t k) {
    Annotation& annotation = profile_.annotation;
    Fields fields = start_node(lines_, k, header_.length);
    if (read_emissions(fields, profile_.match.add_row()) == 0) {
      lines_.place.fail(fmt::format("node {} can emit nothing", k));
    }
    if (header_.map) annotation.map.push_back(fields.number<std::uint64_t>("the MAP column"));

    fields = next_fields(lines_);
    const char reference = fields.word("the RF column").front();
    if (header_.reference) annotation.reference += reference;
    read_emissions(fields, own_.insert.add_row());
    fields.require_end();

    fields = next_fields(lines_);
    const char structure = fields.word("the CS column").front();
    if (header_.structure) annotation.structure += structure;
    Transitions t;
    double entry = 0, exit = 0;
    for (double* value : {&t.mm, &t.mi, &t.md, &t.im, &t.ii, &t.dm, &t.dd, &entry, &exit}) {
      *value = read_odds(fields);
    }
    fields.require_end();

    if (k == header_.length) {
      t = {.mm = 1, .im = 1, .dm = 1};
      exit = 0;
    }
    normalise_each(t.im, t.ii);
    normalise_each(t.dm, t.dd);
    Transitions ordinary = t;
    normalise_each(ordinary.mm, ordinary.mi, ordinary.md);
    profile_.transitions.push_back(ordinary);
    normalise_each(t.mm, t.mi, t.md, exit);
    own_.transitions.push_back(t);
    own_.entry.push_back(entry);
    own_.exit.push_back(exit);
  }

  // B->D_1 and the entries are one distribution, and b_1 is node 0's mm.
  void finish_entry() {
    own_.entry[0] = own_.transitions[0].md;
    normalise(own_.entry);
    own_.transitions[0].md = std::exchange(own_.entry[0], 0);
    own_.transitions[0].mm = std::exchange(own_.entry[1], 0);
  }

  Lines& lines_;
  Profile profile_;
  Hmmer2Parameters own_;
  HmmerHeader header_;
  bool has_flanks_ = false, has_null_loop_ = false;
};

}  // namespace

Profile read_hmmer2(Lines& lines) { return Hmmer2Parser(lines).parse(); }

}  // namespace stripehmm::detail
