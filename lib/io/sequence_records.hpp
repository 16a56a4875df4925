// The syntax of FASTA and FASTQ records in memory.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "io/text_stream.hpp"
#include "stripehmm/sequence_reader.hpp"

namespace stripehmm::detail {

/// Whole records, from the first character of the first.
struct RawRecords {
  Buffer text;
  std::size_t size = 0;
  std::string file;
  std::uint64_t first_line = 1;
  bool fasta = true;
  Alphabet alphabet = Alphabet::amino;
  Dots dots = Dots::final_stop;
  bool skip_bad = false;
};

/// Turns residues into codes where they lie, and gives the text to the batch.
SequenceBatch parse_records(RawRecords records);

struct FastqRecord {
  std::string_view header, residues;  ///< As written, but for the `@`.
  std::size_t size = 0;               ///< Up to the next record, or to the fault.
  const char* fault = nullptr;
};

/// The FASTQ record at the start of `text`. Its residues and qualities may be wrapped.
FastqRecord scan_fastq(std::string_view text);

}  // namespace stripehmm::detail
