#include "align/chunks.hpp"
#include "stripehmm/decode_jobs.hpp"

namespace stripehmm {

void align_sequences(const PreparedProfile& profile, SequenceReader& sequences,
                     AlignmentWriter& writer, const PathChoice& choice, const DecodeJob& job) {
  constexpr std::size_t chunk_size = 4096;
  const auto align_chunk = [&](align::Chunk& chunk, Workspace& workspace) {
    std::vector<AlignedRow> rows;
    for (std::size_t n = chunk.begin; n < chunk.end; ++n) {
      const Residues residues = chunk.batch->residues[n];
      AccuratePath found;
      if (choice.rule == PathRule::accuracy) {
        found = alignment_path(profile, residues, workspace, job.decode);
      } else if (choice.rule == PathRule::viterbi) {
        found.path = viterbi_path(profile, residues, workspace, job.decode).path;
      } else {
        Random random = chunk.random(choice.seed, n);
        const auto keep = [&](const Path& path) { found.path = path; };
        sample_paths(profile, residues, 1, random, keep, workspace, job.decode);
      }
      if (found.path.hits.empty()) chunk.mark_impossible(n);
      for (AlignedRow& row : aligned_rows(chunk.batch->sequence(n), found.path, found.posterior,
                                          profile.model().length(), profile.model().hits)) {
        rows.push_back(std::move(row));
      }
    }
    return rows;
  };
  align::for_each_chunk(profile, sequences, chunk_size, job, align_chunk,
                        [&](const std::vector<AlignedRow>& rows) {
                          for (const AlignedRow& row : rows) writer.add(row);
                        });
  writer.finish();
}

}  // namespace stripehmm
