// HMMER2's hmmsearch as the judge of a HMMER2 file's own mode.
#include <doctest/doctest.h>

#include <cmath>

#include "judges/judge.hpp"
#include "stripehmm/profile_reader.hpp"

namespace stripehmm::test {
namespace {

TEST_CASE("ls, fs and sw scores are hmm2search's, within its rounding" *
          doctest::skip(cannot_judge("hmm2search"))) {
  const Scratch scratch;
  for (const auto& [file, family] : {std::pair{"rrm.ls.hmm", "RRM_1"},
                                     {"fn3.ls.hmm", "fn3"},
                                     {"Condensation.fs.hmm", "Caudal_act"},
                                     {"Caudal_act.sw.hmm", "Caudal_act"}}) {
    const std::string path = shared_path("data/hmmer2/") + file;
    const std::string name = read_profile(path).name;
    run_on_data(scratch, "(" + members_of(family) + "; " + proteins(40, 250) + ") >in.fa");
    for (const Algorithm algorithm : {Algorithm::viterbi, Algorithm::forward}) {
      const bool forward = algorithm == Algorithm::forward;
      const std::map<std::string, double> ours = our_bits(path, scratch.path("in.fa"), algorithm);
      const std::string table =
          run_on_data(scratch, std::string("hmm2search --cpu 1 --null2 -E 1e9 -A 0 ") +
                                   (forward ? "--forward " : "") + shell_quote(path) +
                                   " in.fa | sed -n '/^Scores for/,/^$/p' | tail -n +4 | grep .");
      const std::vector<std::string> lines = split(table, '\n');
      CHECK(lines.size() == ours.size());
      for (const std::string& line : lines) {
        const std::vector<std::string> words = words_of(line);
        // HMMER2 rounds each parameter to a thousandth of a bit, and its Forward rounds each sum
        // down. On targets this short, that makes up to 0.05 bit in Viterbi and 0.2 in Forward.
        const double error = ours.at(name + " " + words.at(0)) - std::stod(words.at(1));
        CHECK_MESSAGE(std::abs(error) <= printed_precision + (forward ? 0.2 : 0.05), path, ": ",
                      line);
      }
    }
  }
}

}  // namespace
}  // namespace stripehmm::test
