// Plain Baum-Welch lets a sequence hold on to a bad alignment, since its own counts are in the
// model. So the sequences are split into folds, and each fold in turn is counted against a model
// made from the others. The first pass starts from one sequence and takes the nearest ones first.
#include "train/learn.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "stripehmm/error.hpp"
#include "stripehmm/limits.hpp"
#include "train/blocks.hpp"
#include "train/estimate.hpp"
#include "train/seed.hpp"
#include "train/surgery.hpp"
#include "train/weights.hpp"

namespace stripehmm::training {
namespace {

const ModeOptions mode{.mode = Mode::swentry, .hits = Hits::single, .ambiguity = Ambiguity::sum};

// A model that is less sure of itself lets alignments move. Many sequences make it sure sooner.
Trust while_learning(std::size_t sequences) {
  return {.emissions = 1.35 * std::pow(static_cast<double>(sequences), -0.25), .transitions = 0.5};
}

constexpr Trust in_the_end{.emissions = 1, .transitions = 1.25};
constexpr std::size_t most_folds = 10, least_sample = 100;

// A sequence that the model does not yet know puts a short hit at one of its ends, where entry or
// exit is cheap. Its flanks say nothing, and would lengthen the model at every chance.
constexpr double least_bits_to_extend = 5;

// The work that a thread takes at a time.
constexpr std::size_t counting_cells = 500'000, scoring_cells = 20'000'000;

// What some sequences say of the model.
struct Evidence {
  Evidence(Alphabet alphabet, std::size_t length)
      : counts(alphabet, length), unweighted(counts.match) {}

  void add_unweighted(const Grid<double>& match) {
    std::ranges::transform(unweighted.values(), match.values(), unweighted.values().begin(),
                           std::plus{});
  }

  Counts counts;
  Grid<double> unweighted;  // The match counts, had every sequence a weight of 1.
  Overhangs overhangs;
  double bits = 0;
};

// A node for each residue.
Counts counts_of_seed(Alphabet alphabet, Residues seed) {
  if (seed.size() > max_profile_length) {
    throw Error(fmt::format("the sequences have about {} residues, and a profile at most {} nodes",
                            seed.size(), max_profile_length));
  }
  // With the prior, a base is then expected again about 70% of the time.
  const double count = alphabet == Alphabet::amino ? 1 : 4;
  Counts counts(alphabet, seed.size());
  for (std::size_t k = 1; k <= seed.size(); ++k) {
    if (seed[k - 1] < letter_count(alphabet)) counts.match[k][seed[k - 1]] = count;
  }
  return counts;
}

class Learner {
 public:
  Learner(Alphabet alphabet, std::span<const Residues> sample, const CountOptions& counting)
      : alphabet_(alphabet),
        counting_(counting),
        workspaces_(workspaces_for(counting.threads)),
        estimate_(alphabet),
        sample_(order_from_seed(alphabet, sample)),
        total_(counts_of_seed(alphabet, sample_.front())),
        folds_(std::min(sample_.size(), most_folds), Counts(alphabet, length())) {}

  std::size_t length() const { return total_.length(); }
  Profile profile() const { return estimate_(total_, in_the_end); }

  // Counts each fold against the others. Returns the mean score that they got, in bits.
  double pass() {
    seen_ = Evidence(alphabet_, length());
    gains_.assign(length() + 1, 0);
    for (std::size_t f = 0; f < folds_.size(); ++f) {
      const std::size_t begin = f * sample_.size() / folds_.size();
      const std::size_t end = (f + 1) * sample_.size() / folds_.size();
      total_.add(folds_[f], -1);
      const PreparedProfile others(estimate_(total_, while_learning(sample_.size())), mode,
                                   counting_.isa);
      folds_[f] = count(others, std::span(sample_).subspan(begin, end - begin));
      total_.add(folds_[f]);
      add_gains(others.model(), folds_[f]);
    }
    add_up();
    weigh_ = Weigher(seen_.unweighted);
    return seen_.bits / total_.flanks.nb;
  }

  // After a pass. Returns whether any node came or went.
  bool operate(bool grow) {
    // An end that was cut once would only be cut again.
    if (!may_extend_.left) seen_.overhangs.left.clear();
    if (!may_extend_.right) seen_.overhangs.right.clear();
    const Surgery surgery = plan_surgery(total_, gains_, seen_.overhangs, grow);
    if (surgery.changes_nothing()) return false;
    may_extend_ = {may_extend_.left && surgery.kept[1], may_extend_.right && surgery.kept.back()};
    for (Counts& fold : folds_) fold = surgery.apply(fold);
    add_up();
    seen_.counts.match = seen_.unweighted;
    weigh_ = Weigher(surgery.apply(seen_.counts).match);
    return true;
  }

  // The last step is plain Baum-Welch, on all the sequences. It takes in what only one of them has.
  void count_all(std::span<const Residues> sequences) {
    total_ = count(
        PreparedProfile(estimate_(total_, while_learning(sample_.size())), mode, counting_.isa),
        sequences);
  }

  double log_prob(const Profile& profile, std::span<const Residues> sequences) {
    const PreparedProfile prepared(profile, mode, counting_.isa);
    double sum = 0;
    for_blocks(
        sequences, scoring_cells / length(), counting_.threads,
        [&](std::span<const Residues> block, std::size_t worker) {
          std::vector<Score> scores(block.size());
          score_batch(prepared, block, scores, workspaces_[worker], {.kernel = counting_.kernel});
          return scores;
        },
        [&](const std::vector<Score>& scores) {
          for (const Score& score : scores) sum += score.log_prob;
        });
    return sum;
  }

 private:
  // Returns the weighted counts of one or more sequences, and adds the rest to `seen_`.
  Counts count(const PreparedProfile& model, std::span<const Residues> sequences) {
    Counts sum;
    for_blocks(
        sequences, counting_cells / length(), counting_.threads,
        [&](std::span<const Residues> block, std::size_t worker) {
          Evidence evidence(alphabet_, length());
          for (const Residues& residues : block) {
            Counts own(alphabet_, length());
            const Score score = add_counts(model, {&residues, 1}, {}, own, workspaces_[worker],
                                           {.kernel = counting_.kernel})
                                    .front();
            const double weight = weigh_(own.match);
            evidence.counts.add(own, weight);
            evidence.add_unweighted(own.match);
            if (score.bits > least_bits_to_extend) evidence.overhangs.add(own, weight);
            evidence.bits += weight * score.bits;
          }
          return evidence;
        },
        [&](Evidence& evidence) {
          if (sum.length() == 0) {
            sum = std::move(evidence.counts);
          } else {
            sum.add(evidence.counts);
          }
          seen_.add_unweighted(evidence.unweighted);
          seen_.overhangs.add(evidence.overhangs);
          seen_.bits += evidence.bits;
        });
    return sum;
  }

  void add_gains(const Model& others, const Counts& fold) {
    for (std::size_t k = 1; k <= length(); ++k) {
      for (std::size_t a = 0; a < fold.match.columns(); ++a) {
        if (fold.match[k][a] > 0.01) gains_[k] += fold.match[k][a] * std::log(others.match[k][a]);
      }
    }
  }

  // This also drops the seed's stand-in counts.
  void add_up() {
    total_ = Counts(alphabet_, folds_.front().length());
    for (const Counts& fold : folds_) total_.add(fold);
  }

  Alphabet alphabet_;
  CountOptions counting_;
  std::vector<Workspace> workspaces_;
  Estimator estimate_;
  Weigher weigh_;
  std::vector<Residues> sample_;
  Counts total_;
  std::vector<Counts> folds_;
  struct {
    bool left = true, right = true;
  } may_extend_;
  Evidence seen_{alphabet_, 0};  // In this pass.
  std::vector<double> gains_;    // In this pass, by node: see plan_surgery.
};

// Nodes change before every other pass from the third on. Near the end they are only removed.
class Timetable {
 public:
  // Returns whether it was the last.
  bool next_pass(Learner& learner) {
    const std::size_t pass = ++passes_;
    const bool settled = pass > last_growth_ + 2;
    const bool operates = pass >= 3 && pass % 2 == 1 && !settled;
    const std::size_t length = learner.length();
    const bool changed = operates && learner.operate(pass <= last_growth_);
    // Fragments of a long family lengthen the model a piece at a time.
    if (learner.length() > length + length / 32) last_growth_ = std::max(last_growth_, pass + 2);

    const double before = std::exchange(bits_, learner.pass());
    const bool level = pass >= 5 && bits_ - before < 0.002 * std::abs(bits_);
    // Leaving a fold out is not Baum-Welch, and can go round in circles.
    return (level && (settled || (operates && !changed))) ||
           pass == std::min(last_growth_ + 6, most_passes);
  }

 private:
  static constexpr std::size_t most_passes = 100;

  std::size_t passes_ = 0, last_growth_ = 7;
  double bits_ = 0;
};

// Evenly spaced sequences: enough to settle the nodes of a large set.
std::vector<Residues> sample_of(std::span<const Residues> sequences) {
  std::vector<Residues> usable;
  std::size_t residues = 0;
  for (const Residues each : sequences) {
    if (!each.empty()) usable.push_back(each);
    residues += each.size();
  }
  if (usable.empty()) throw Error("there are no residues to train on");
  const std::size_t size =
      std::clamp<std::size_t>(150'000 * usable.size() / residues, least_sample, 1000);
  if (2 * usable.size() < 3 * size) return usable;
  std::vector<Residues> sample;
  for (std::size_t n = 0; n < size; ++n) sample.push_back(usable[n * usable.size() / size]);
  return sample;
}

}  // namespace

TrainingStep learn(Alphabet alphabet, std::span<const Sequence> sequences,
                   const LearnOptions& options, const StepCallback& on_step) {
  const std::vector<Residues> all = residues_of(sequences);
  for (const Residues residues : all) validate(alphabet, residues);
  const std::vector<Residues> sample = sample_of(all);
  Learner learner(alphabet, sample, options.counting);

  TrainingStep step;
  const auto report = [&] {
    step.profile = learner.profile();
    step.profile.name = options.name;
    step.log_prob = learner.log_prob(step.profile, all);
    if (on_step) on_step(step);
  };
  // A row scores every sequence, so all the passes over a sample make one iteration.
  const bool sampled = 3 * sample.size() <= 2 * all.size() && all.size() > least_sample;
  Timetable timetable;
  bool done = sample.size() == 1 || options.most_iterations == 0U;
  bool settled = false;
  while (!done) {
    if (on_step) report();
    ++step.iteration;
    done = settled || step.iteration == options.most_iterations;
    while (!settled) {
      settled = timetable.next_pass(learner);
      if (!sampled) break;
    }
    if (done) learner.count_all(all);
  }
  report();
  return step;
}

}  // namespace stripehmm::training
