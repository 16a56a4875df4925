// Weights need not sum to one: local mode's exits are free, and the geometric rules lose some. So
// each outcome is drawn by its weight times the mass of all paths from where it leads to E.
#include "stripehmm/emit.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <optional>
#include <tuple>

#include "io/text.hpp"
#include "stripehmm/error.hpp"
#include "stripehmm/limits.hpp"
#include "support/pipeline.hpp"
#include "train/twister.hpp"

namespace stripehmm {
namespace {

// The columns of the tables of transitions.
enum Next : std::size_t { to_match, to_delete, to_end, to_insert, next_count };

// Turns weights into running sums, and returns the total.
double accumulate(std::span<double> weights) {
  std::partial_sum(weights.begin(), weights.end(), weights.begin());
  return weights.back();
}

template <class Odds>
double set_letters(std::span<double> row, const Model& model, Odds odds) {
  for (std::size_t a = 0; a < row.size(); ++a) {
    row[a] = odds(static_cast<Code>(a)) * std::exp(model.log_unit[a]);
  }
  return accumulate(row);
}

// The probability of outcome n, from running sums.
double share(std::span<const double> sums, std::size_t n) {
  return sums.back() > 0 ? (sums[n] - (n > 0 ? sums[n - 1] : 0)) / sums.back() : 0;
}

double mean_loops(double loop) { return loop / (1 - loop); }

}  // namespace

Emitter::Emitter(const Model& model, const EmitOptions& options)
    : alphabet_(model.alphabet),
      seed_(options.seed),
      flanks_(model.flanks(options.flank_length)),
      match_(model.length() + 1, letter_count(alphabet_)),
      insert_(match_),
      flank_(1, match_.columns()),
      begin_(1, match_.rows()),
      from_match_(match_.rows(), next_count),
      from_delete_(from_match_),
      insert_loop_(match_.rows()) {
  if (options.flank_length > max_flank_length) {
    throw Error(fmt::format("the flank length must be at most {}", max_flank_length));
  }
  const std::size_t M = model.length();
  set_letters(flank_[0], model, [&](Code a) { return model.flank[a]; });

  std::vector<double> match_mass(M + 2);
  double delete_mass = 0;  // Of D_(k+1).
  for (std::size_t k = M; k >= 1; --k) {
    const Transitions& t = model.transitions[k];
    const double inserted =
        set_letters(insert_[k], model, [&](Code a) { return model.insert_odds(k, a); });
    insert_loop_[k] = t.ii * inserted;
    const std::span<double> m = from_match_[k], d = from_delete_[k];
    m[to_match] = t.mm * match_mass[k + 1];
    m[to_delete] = t.md * delete_mass;
    m[to_end] = k == M ? 1 : std::exp(model.log_exit[k]);
    if (insert_loop_[k] < 1) {
      m[to_insert] = t.mi * inserted * t.im * match_mass[k + 1] / (1 - insert_loop_[k]);
    }
    d[to_match] = t.dm * match_mass[k + 1];
    d[to_delete] = t.dd * delete_mass;
    d[to_end] = k == M || model.deletes_exit ? 1 : 0;
    match_mass[k] =
        accumulate(m) * set_letters(match_[k], model, [&](Code a) { return model.match[k][a]; });
    delete_mass = accumulate(d);
  }

  // Outcome k of B is a first match at node k, by either route, and outcome 0 the silent path.
  double wing = 1;
  for (std::size_t k = 1; k <= M; ++k) {
    const Transitions& t = model.transitions[k - 1];
    begin_[0][k] = (std::exp(model.log_entry[k]) + wing * (k == 1 ? t.mm : t.dm)) * match_mass[k];
    wing *= k == 1 ? t.md : t.dd;
  }
  if (model.hits == Hits::single) begin_[0][0] = wing;
  const double hit_mass = accumulate(begin_[0]);
  if (flanks_.jb > 0) another_hit_ = flanks_.ej * hit_mass;
  if (!(hit_mass > 0 && flanks_.nb > 0 && flanks_.ec > 0 && flanks_.ct > 0 && another_hit_ < 1)) {
    throw Error("the model cannot emit a sequence: none of its paths ends");
  }

  const double hit = mean_hit_length();
  mean_length_ = mean_loops(flanks_.nn) + hit + mean_loops(flanks_.cc);
  if (another_hit_ > 0) mean_length_ += mean_loops(another_hit_) * (mean_loops(flanks_.jj) + hit);
  if (!(mean_length_ <= max_mean_length)) {
    throw Error(
        fmt::format("the model's sequences have {:.0f} residues on average, over the limit of {}",
                    mean_length_, max_mean_length));
  }
}

double Emitter::mean_hit_length() const {
  double mean = 0, from_match = 0, from_delete = 0;  // The last two are of node k + 1.
  for (std::size_t k = match_.rows() - 1; k >= 1; --k) {
    const auto after = [&](std::span<const double> sums) {
      const double inserts = share(sums, to_insert);
      return share(sums, to_match) * from_match + share(sums, to_delete) * from_delete +
             (inserts > 0 ? inserts * (1 + mean_loops(insert_loop_[k]) + from_match) : 0);
    };
    std::tie(from_match, from_delete) =
        std::pair(1 + after(from_match_[k]), after(from_delete_[k]));
    mean += share(begin_[0], k) * from_match;
  }
  return mean;
}

class Emitter::Walk {
 public:
  // An odd multiplier keeps the streams of nearby seeds apart.
  Walk(const Emitter& emitter, std::uint64_t number)
      : e_(emitter), random_(emitter.seed_ * 0x9e3779b97f4a7c15 + number) {}

  std::vector<Code> run() && {
    residues_.reserve(static_cast<std::size_t>(std::min(2 * e_.mean_length_, 4096.0)));
    repeat(e_.flanks_.nn, e_.flank_[0]);
    hit();
    while (uniform() < e_.another_hit_) {
      repeat(e_.flanks_.jj, e_.flank_[0]);
      hit();
    }
    repeat(e_.flanks_.cc, e_.flank_[0]);
    return std::move(residues_);
  }

 private:
  // In [0, 1). The standard's own distributions differ between libraries.
  double uniform() { return static_cast<double>(random_() >> 11) * 0x1p-53; }

  double point_in(std::span<const double> sums) { return (1 - uniform()) * sums.back(); }

  // Counting has no branch to mispredict, as a search does.
  Code letter(std::span<const double> sums) {
    const double point = point_in(sums);
    return static_cast<Code>(
        std::ranges::count_if(sums, [point](double sum) { return sum < point; }));
  }

  // The first outcome is by far the likeliest.
  std::size_t choose(std::span<const double> sums) {
    const double point = point_in(sums);
    if (point <= sums.front()) return 0;
    return static_cast<std::size_t>(std::ranges::lower_bound(sums, point) - sums.begin());
  }

  // The number of loops is drawn first, so that an absurd one is refused at once.
  void repeat(double loop, std::span<const double> letters) {
    if (loop == 0) return;
    const double count = std::floor(std::log1p(-uniform()) / std::log(loop));
    require_room(count);
    for (auto left = static_cast<std::size_t>(count); left > 0; --left) {
      residues_.push_back(letter(letters));
    }
  }

  void require_room(double count) const {
    if (static_cast<double>(residues_.size()) + count > max_sequence_length) {
      throw Error(fmt::format("a drawn sequence has over {} residues", max_sequence_length));
    }
  }

  void hit() {
    std::size_t k = choose(e_.begin_[0]);
    for (std::size_t state = k == 0 ? to_end : to_match; state != to_end; ++k) {
      if (state == to_match) residues_.push_back(letter(e_.match_[k]));
      state = choose(state == to_match ? e_.from_match_[k] : e_.from_delete_[k]);
      if (state != to_insert) continue;
      residues_.push_back(letter(e_.insert_[k]));
      repeat(e_.insert_loop_[k], e_.insert_[k]);
      state = to_match;
    }
    require_room(0);
  }

  const Emitter& e_;
  training::Twister random_;
  std::vector<Code> residues_;
};

std::vector<Code> Emitter::draw(std::uint64_t number) const { return Walk(*this, number).run(); }

void emit_fasta(const Emitter& emitter, std::string_view name, std::uint64_t count,
                std::size_t threads, const std::function<void(const std::string&)>& write) {
  if (count > max_emitted_count) {
    throw Error(fmt::format("the number of sequences must be at most {}", max_emitted_count));
  }
  threads = detail::at_least_one_thread(threads);
  // Long sequences take smaller jobs, and then fewer threads, so that little text is held.
  constexpr std::size_t job_residues = 1 << 16, line_width = 60;
  const std::size_t size = static_cast<std::size_t>(emitter.mean_length()) + line_width;
  const std::uint64_t job_size = job_residues / size + 1;
  threads = std::min({threads, max_mean_length / 8 / size + 1, count / job_size + 1});
  const std::string stem = name.empty() ? "sample" : detail::replace_blanks(name, '_');
  std::uint64_t handed_out = 0;
  detail::run_in_order(
      threads,
      [&]() -> std::optional<std::pair<std::uint64_t, std::uint64_t>> {
        if (handed_out == count) return std::nullopt;
        const std::uint64_t before = handed_out;
        handed_out += std::min(job_size, count - before);
        return std::pair(before, handed_out);
      },
      [&](const std::pair<std::uint64_t, std::uint64_t>& job, std::size_t) {
        std::string text;
        for (std::uint64_t n = job.first; n < job.second; ++n) {
          text += fmt::format(">{}-{}\n", stem, n + 1);
          const std::string letters = to_text(emitter.alphabet(), emitter.draw(n + 1));
          for (std::size_t i = 0; i < letters.size(); i += line_width) {
            text.append(letters, i, line_width) += '\n';
          }
        }
        return text;
      },
      write);
}

}  // namespace stripehmm
