// What the comparisons with HMMER's own programs share.
#pragma once

#include <map>
#include <sstream>
#include <stdexcept>
#include <string>
#include <vector>

#include "stripehmm/score_files.hpp"
#include "support/paths.hpp"
#include "support/shell.hpp"

namespace stripehmm::test {

/// Half of the last digit that HMMER prints, plus what our kernels are allowed.
inline constexpr double printed_precision = 0.05 + 0.002;

inline bool cannot_judge(const char* program) { return no_shared_data() || !has_program(program); }

/// Runs a script that must succeed in `scratch`, with the real data in $DATA.
inline std::string run_on_data(const Scratch& scratch, const std::string& script) {
  const Outcome outcome = scratch.run("DATA=" + shell_quote(shared_path("data")) + "\n" + script);
  if (outcome.status != 0) throw std::runtime_error(script + ": " + outcome.err);
  return outcome.out;
}

/// A script that prints the members of a seed alignment as FASTA.
inline std::string members_of(const std::string& family) {
  return "awk '/^[^#]/ && NF == 2 { gsub(/[-.]/, \"\", $2); s[$1] = s[$1] $2 } "
         "END { for (n in s) print \">\" n \"\\n\" s[n] }' $DATA/seed-alignments/" +
         family + ".sto";
}

/// A script that prints the first `count` proteins of up to `longest` residues.
inline std::string proteins(int count, int longest) {
  return "awk '/^>/ { if (s != \"\" && length(s) <= " + std::to_string(longest) +
         ") { print h \"\\n\" s; if (++n == " + std::to_string(count) +
         ") exit } h = \">p\" NR; s = \"\"; next } { s = s $0 }' <(gzip -dc $DATA/proteins.fa.gz)";
}

inline std::vector<std::string> words_of(const std::string& line) {
  std::istringstream stream(line);
  std::vector<std::string> words;
  for (std::string word; stream >> word;) words.push_back(word);
  return words;
}

/// Our bits, by "PROFILE SEQUENCE".
inline std::map<std::string, double> our_bits(const Source& profiles, const Source& sequences,
                                              Algorithm algorithm = Algorithm::forward) {
  std::map<std::string, double> bits;
  score_files(profiles, sequences, {.score = {algorithm}}, [&](auto profile, auto rows) {
    for (const ScoreRow& row : rows) {
      bits[std::string(profile) + " " + std::string(row.sequence)] = row.score.bits;
    }
  });
  return bits;
}

}  // namespace stripehmm::test
