// bench_calls PROFILE SEQUENCES: the C++ side of python_calls.py. It prints the seconds that all
// the sequences take as a batch, as a batch from text, and one by one.
#include <fmt/core.h>

#include <cstdio>

#include "fastest.hpp"
#include "stripehmm/profile_reader.hpp"
#include "stripehmm/score.hpp"
#include "stripehmm/sequence_reader.hpp"

namespace stripehmm {
namespace {

template <class Work>
double fastest(Work work) {
  return bench::fastest(work, 0.1);
}

void run(const Profile& profile, const Source& source) {
  const PreparedProfile prepared(profile);
  const std::vector<Sequence> sequences = read_sequences(source, profile.alphabet);
  std::vector<Residues> batch;
  std::vector<std::string> texts;
  texts.reserve(sequences.size());
  for (const Sequence& sequence : sequences) {
    texts.push_back(to_text(profile.alphabet, batch.emplace_back(sequence.residues)));
  }
  std::vector<Score> scores(batch.size());
  Workspace workspace;
  const double encoded = fastest([&] { score_batch(prepared, batch, scores, workspace); });
  const double from_text = fastest([&] {
    std::vector<std::vector<Code>> codes(texts.size());
    for (std::size_t n = 0; n < texts.size(); ++n) codes[n] = encode(profile.alphabet, texts[n]);
    score_batch(prepared, std::vector<Residues>(codes.begin(), codes.end()), scores, workspace);
  });
  const double singly = fastest([&] {
    for (std::size_t n = 0; n < batch.size(); ++n) scores[n] = score(prepared, batch[n], workspace);
  });
  fmt::print("{} {} {}\n", encoded, from_text, singly);
}

}  // namespace
}  // namespace stripehmm

int main(int argc, char** argv) try {
  if (argc != 3) throw std::invalid_argument("usage: bench_calls PROFILE SEQUENCES");
  stripehmm::run(stripehmm::read_profile(argv[1]), argv[2]);
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
