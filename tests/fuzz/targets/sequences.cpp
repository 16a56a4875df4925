// Any bytes are either refused or give the same valid records, wherever blocks end.
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <optional>
#include <string>
#include <vector>

#include "stripehmm/error.hpp"
#include "stripehmm/sequence_reader.hpp"

using namespace stripehmm;

namespace {

std::optional<std::vector<Sequence>> read_all(const Source& source,
                                              std::optional<Alphabet> alphabet,
                                              const SequenceOptions& options) {
  try {
    SequenceReader reader(source, alphabet, options);
    std::vector<Sequence> sequences = read_sequences(reader);
    for (const Sequence& sequence : sequences) {
      if (sequence.name.empty() || sequence.name.find_first_of(" \t\r\n") != std::string::npos) {
        std::abort();
      }
      for (const Code code : sequence.residues) {
        if (code >= code_count(reader.alphabet())) std::abort();
      }
    }
    return sequences;
  } catch (const Error&) {
    return std::nullopt;
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const Source source = Source::from_text(std::string(data, data + size));
  // The size picks the options, so that the seeds stay plain files.
  SequenceOptions options{.dots = static_cast<Dots>(size % 3)};
  if (size % 2 == 0) options.on_bad_record = [](const std::string&) {};
  const std::optional<Alphabet> alphabet =
      size % 5 == 0 ? std::nullopt : std::optional(Alphabet::amino);
  const auto whole = read_all(source, alphabet, options);
  options.block_bytes = 1 + size % 7;
  if (read_all(source, alphabet, options) != whole) std::abort();
  return 0;
}
