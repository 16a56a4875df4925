// pipeline PROFILE SEQUENCES: filters, scores the survivors, and prints the good ones aligned.
#include <algorithm>
#include <atomic>
#include <future>
#include <iostream>
#include <numbers>
#include <stripehmm/alignment.hpp>
#include <stripehmm/calibrate.hpp>
#include <stripehmm/filters.hpp>
#include <stripehmm/profile_reader.hpp>
#include <stripehmm/score.hpp>
#include <stripehmm/sequence_reader.hpp>
#include <thread>

using namespace stripehmm;

void run(const Profile& profile, const std::vector<Sequence>& sequences) {
  // All threads share these.
  const Filters filters(profile);
  const PreparedProfile prepared(profile, {.mode = Mode::swentry});
  const Calibration calibration = profile.calibration ? *profile.calibration : calibrate(profile);
  const double least_msv_nats = gumbel_bits(0.02, calibration.msv) * std::numbers::ln2;

  std::vector<std::vector<AlignedRow>> rows(sequences.size());
  std::atomic<std::size_t> next = 0;
  const auto work = [&] {
    FilterWorkspace filter_workspace;  // Each thread has its own.
    Workspace workspace;
    for (std::size_t n = next++; n < sequences.size(); n = next++) {
      Sequence sequence = sequences[n];
      const Residues x = sequence.residues;
      if (filters.msv_nats(x, filter_workspace) - null_nats(x.size()) < least_msv_nats) continue;
      const double bits = score(prepared, x, workspace).bits;
      if (bits < 20) continue;
      const AccuratePath found = alignment_path(prepared, x, workspace);
      sequence.description = std::to_string(static_cast<int>(bits)) + " bits";
      rows[n] = aligned_rows(std::move(sequence), found.path, found.posterior, profile.length(),
                             prepared.model().hits);
    }
  };
  std::vector<std::future<void>> threads(std::max(1U, std::thread::hardware_concurrency()));
  for (auto& thread : threads) thread = std::async(std::launch::async, work);
  for (auto& thread : threads) thread.get();

  AlignmentWriter writer(AlignmentFormat::stockholm, profile.alphabet, profile.length(),
                         [](std::string_view text) { std::cout << text; });
  for (const auto& own : rows) {
    for (const AlignedRow& row : own) writer.add(row);
  }
  writer.finish();
}

int main(int argc, char** argv) try {
  if (argc != 3) throw std::invalid_argument("usage: pipeline PROFILE SEQUENCES");
  const Profile profile = read_profile(argv[1]);
  run(profile, read_sequences(argv[2], profile.alphabet));
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
