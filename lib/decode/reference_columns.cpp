#include <cmath>
#include <vector>

#include "decode/columns.hpp"
#include "decode/logs.hpp"

namespace stripehmm::decode {
namespace {

using std::log;

template <class... Rest>
double log_sum(double first, Rest... rest) {
  ((first = log_add(first, rest)), ...);
  return first;
}

class ReferenceColumns : public ColumnGroup {
 public:
  ReferenceColumns(const Model& model, Residues x)
      : model_(model),
        x_(x),
        L_(x.size()),
        begin_(L_ + 1),
        end_(L_ + 1),
        after_match_(model.length() + 2, L_ + 2, log_zero),
        after_deletion_(after_match_),
        later_(model.length() + 1, log_zero),
        before_match_(L_ + 1, log_zero),
        deletion_(before_match_) {
    const Flanks flanks = model.flanks(L_);
    begin_[0] = log(flanks.nb);
    end_[L_] = log(flanks.ec * flanks.ct);
    for (std::size_t i = 1; i <= L_; ++i) {
      begin_[i] = begin_[i - 1] + log(flanks.nn * model.flank[x[i - 1]]);
      end_[L_ - i] = end_[L_ - i + 1] + log(flanks.cc * model.flank[x[L_ - i]]);
    }
    for (std::size_t k = model.length(); k >= 1; --k) backward(k);
  }

  void move_to(std::size_t k, std::span<const double> previous,
               std::span<NodeTerms> terms) override {
    forward(k - 1, previous);
    double constant = log_add(earlier_, later_[k]);
    std::vector<double> by_code(code_count(model_.alphabet), log_zero);
    for (std::size_t i = 0; i <= L_; ++i) {
      constant = log_add(constant, deletion_[i] + after_deletion_[k][i]);
      if (i == 0) continue;
      by_code[x_[i - 1]] = log_add(by_code[x_[i - 1]], before_match_[i] + after_match_[k][i]);
    }
    double whole = constant;
    for (std::size_t x = 0; x < by_code.size(); ++x) {
      whole = log_add(whole, by_code[x] + log(model_.match[k][x]));
    }
    terms[0] = {.log_unit = whole};
    if (whole == log_zero) return;
    terms[0].whole = 1;
    terms[0].constant = share(constant, whole);
    for (std::size_t x = 0; x < by_code.size(); ++x) {
      terms[0].by_code[x] = std::min(share(by_code[x], whole), 0x1p900);
    }
  }

 private:
  double match_exit(std::size_t k) const { return k == model_.length() ? 0 : model_.log_exit[k]; }
  double deletion_exit(std::size_t k) const {
    return k == model_.length() || model_.deletes_exit ? 0 : log_zero;
  }

  void backward(std::size_t k) {
    const Transitions& t = model_.transitions[k];
    const bool inner = k < model_.length();
    double insert = log_zero, entering = log_zero;
    for (std::size_t i = L_ + 1; i-- > 0;) {
      const bool more = inner && i < L_;
      const double to_match =
          more ? log(model_.match[k + 1][x_[i]]) + after_match_[k + 1][i + 1] : log_zero;
      const double to_insert = more ? log(model_.insert_odds(k, x_[i])) + insert : log_zero;
      const double to_deletion = after_deletion_[k + 1][i];
      after_match_[k][i] = log_sum(log(t.mm) + to_match, log(t.mi) + to_insert,
                                   log(t.md) + to_deletion, match_exit(k) + end_[i]);
      insert = log_sum(log(t.im) + to_match, log(t.ii) + to_insert);
      after_deletion_[k][i] =
          log_sum(log(t.dm) + to_match, log(t.dd) + to_deletion, deletion_exit(k) + end_[i]);
      entering = log_add(entering, begin_[i] + to_match);
    }
    if (inner) later_[k] = log_add(later_[k + 1], model_.log_entry[k + 1] + entering);
  }

  /// From A_k and D_k to A_(k+1) and D_(k+1).
  void forward(std::size_t k, std::span<const double> odds) {
    const Transitions& t = model_.transitions[k];
    double match = log_zero, insert = log_zero, onward = log_zero;
    for (std::size_t i = 0; i <= L_; ++i) {
      const double deletion = deletion_[i];
      if (k == 0) {
        match = begin_[i];
      } else {
        if (i > 0) {
          insert = log_sum(match + log(t.mi), insert + log(t.ii)) +
                   log(model_.insert_odds(k, x_[i - 1]));
          match = before_match_[i] + log(odds[x_[i - 1]]);
        }
        earlier_ = log_sum(earlier_, match + match_exit(k) + end_[i],
                           deletion + deletion_exit(k) + end_[i]);
      }
      before_match_[i] = onward;
      onward = log_sum(match + log(t.mm), insert + log(t.im), deletion + log(t.dm),
                       begin_[i] + model_.log_entry[k + 1]);
      deletion_[i] = log_sum(match + log(t.md), deletion + log(t.dd));
    }
  }

  const Model& model_;
  Residues x_;
  std::size_t L_;
  std::vector<double> begin_, end_;              ///< [i]: Forward's B and Backward's E.
  Grid<double> after_match_, after_deletion_;    ///< [k][i]: bM and bD.
  std::vector<double> later_;                    ///< [k]: the paths that enter after node k.
  std::vector<double> before_match_, deletion_;  ///< [i]: A and D of the present node.
  double earlier_ = log_zero;                    ///< The paths that have left.
};

}  // namespace

std::unique_ptr<ColumnGroup> reference_columns(const Model& model, Residues scored) {
  return std::make_unique<ReferenceColumns>(model, scored);
}

}  // namespace stripehmm::decode
