#include "stripehmm/sequence_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "io/alphabet_guess.hpp"
#include "io/fasta_range.hpp"
#include "io/long_record.hpp"
#include "io/sequence_records.hpp"
#include "io/text.hpp"
#include "io/text_stream.hpp"
#include "stripehmm/limits.hpp"

namespace stripehmm {
namespace detail {
namespace {

constexpr std::size_t npos = std::string_view::npos;
// How much of a file's start decides its alphabet.
constexpr std::size_t sample_bytes = std::size_t{128} << 10;
// From this size on, a record is measured as it is read.
constexpr std::size_t long_record_bytes = std::size_t{4} << 20;

// Whether the `>` at `at` is the first thing on its line. `text` starts with a header.
bool starts_line(std::string_view text, std::size_t at) {
  return at == 0 || text[text.find_last_not_of(" \t", at - 1)] == '\n';
}

std::size_t last_fasta_header(std::string_view text) {
  std::size_t at = text.rfind('>');
  while (!starts_line(text, at)) at = text.rfind('>', at - 1);
  return at;
}

std::string name_last_sequence(std::string_view text) {
  text = trim_front(text);
  if (text.starts_with('@')) {
    for (FastqRecord record; (record = scan_fastq(text)).size < text.size() && !record.fault;) {
      text.remove_prefix(record.size);
    }
  } else if (text.starts_with('>')) {
    text.remove_prefix(last_fasta_header(text));
  } else {
    return {};
  }
  std::string_view header = take_line(text).substr(1);
  return "sequence " + quoted(take_word(header));
}

TextStream open_stream(const Source& source, const std::optional<ByteRange>& range) {
  if (!range) return TextStream(source, name_last_sequence);
  const ByteRange aligned = align_to_records(source, *range);
  std::string file = source.name();
  if (aligned.begin > 0) file += fmt::format(" from byte {}", aligned.begin);
  return {open_range(source, aligned), file, name_last_sequence};
}

}  // namespace

// Cuts a stream into blocks of whole records, doing as little as it can: this part is serial.
class SequenceCutter {
 public:
  SequenceCutter(const Source& source, std::optional<Alphabet> alphabet, SequenceOptions options)
      : stream_(open_stream(source, options.range)), options_(std::move(options)) {
    if (stream_.skip_filler(";#")) {
      stream_.fill_to(sample_bytes);
      require_header();
    }
    // Every range of a file takes its alphabet from the file's start.
    if (options_.range && options_.range->begin > 0) {
      SequenceOptions whole = options_;
      whole.range.reset();
      alphabet_ = SequenceCutter(source, alphabet, whole).alphabet();
    } else {
      alphabet_ = choose_alphabet(alphabet);
    }
  }

  Alphabet alphabet() const { return alphabet_; }

  std::optional<RawRecords> next() {
    if (!stream_.fill_to(1)) return std::nullopt;
    measured_ = false;
    const std::size_t size = fasta_ ? fasta_block_size() : fastq_block_size();
    const std::uint64_t line = stream_.line();
    return RawRecords{stream_.take(size),
                      size,
                      stream_.file(),
                      line,
                      fasta_,
                      alphabet_,
                      options_.dots,
                      static_cast<bool>(options_.on_bad_record)};
  }

 private:
  void require_header() {
    std::string_view text = stream_.text();
    fasta_ = text.starts_with('>');
    if (fasta_ || text.starts_with('@')) return;
    stream_.fail(
        0, fmt::format("expected a FASTA header (\">name\") or a FASTQ one, found {}{}",
                       quoted(take_line(text).substr(0, 30)), describe_format(stream_.text())));
  }

  Alphabet choose_alphabet(std::optional<Alphabet> given) const {
    if (given && (given != Alphabet::amino || options_.force_alphabet)) return *given;
    const std::string_view sample = stream_.text().substr(0, sample_bytes);
    const LetterCounts letters(sample);
    if (given && letters.surely_nucleic()) {
      stream_.fail(std::min(sample.find('\n'), sample.size()),
                   fmt::format("the file looks like {}, but amino acids are expected; "
                               "--force-alphabet reads it as protein",
                               name(letters.likeliest_alphabet())));
    }
    return given.value_or(letters.likeliest_alphabet());
  }

  // Widens the window by `bytes` or more, for the unfinished record at `header`. Returns false if
  // there was no more to read.
  bool read_more_of(std::size_t header, std::size_t bytes) {
    const std::size_t size = stream_.text().size();
    // Room for a header, the residues and, in FASTQ, the same again.
    const std::size_t room = (max_line_length + max_sequence_bytes) * (fasta_ ? 1 : 2);
    if (size - header > room) {
      stream_.fail(header + stream_.line_at(header).size(),
                   too_long("its text", max_sequence_bytes, "bytes"));
    }
    if (size - header > long_record_bytes && !std::exchange(measured_, true)) {
      read_long_record(stream_, header);
    }
    stream_.fill_to(size + bytes);
    return stream_.text().size() > size;
  }

  std::size_t fasta_block_size() {
    std::size_t from = std::max<std::size_t>(options_.block_bytes, 1);
    if (!stream_.fill_to(from)) return stream_.text().size();
    const std::size_t header = last_fasta_header(stream_.text().substr(0, from));
    stream_.line_at(header);  // Refuses an endless header.
    do {
      const std::string_view text = stream_.text();
      for (std::size_t at = from; (at = text.find('>', at)) != npos; ++at) {
        if (starts_line(text, at)) return at;
      }
      from = text.size();
    } while (read_more_of(header, 1));
    return from;
  }

  std::size_t fastq_block_size() {
    std::size_t size = 0;
    bool more = stream_.fill_to(options_.block_bytes);
    do {
      const std::string_view rest = stream_.text().substr(size);
      const FastqRecord record = scan_fastq(rest);
      // A record is known to be whole, or bad, once a line end follows it.
      if (more && rest.find('\n', record.size) == npos) {
        stream_.line_at(size);  // Refuses an endless header.
        more = read_more_of(size, rest.size() / 2 + 1);
      } else if (record.fault != nullptr) {
        return stream_.text().size();  // The parser will say so, after the records before it.
      } else {
        size += record.size;
      }
    } while (size == 0 || (size < options_.block_bytes && size < stream_.text().size()));
    return size;
  }

  TextStream stream_;
  SequenceOptions options_;
  Alphabet alphabet_ = Alphabet::amino;
  bool fasta_ = true;
  bool measured_ = false;  // Whether `read_long_record` has seen the block's last record.
};

}  // namespace detail

SequenceBlock::SequenceBlock(detail::RawRecords records)
    : records_(std::make_unique<detail::RawRecords>(std::move(records))) {}
SequenceBlock::SequenceBlock(std::span<const Sequence> sequences) : sequences_(sequences) {}
SequenceBlock::SequenceBlock(SequenceBlock&&) noexcept = default;
SequenceBlock& SequenceBlock::operator=(SequenceBlock&&) noexcept = default;
SequenceBlock::~SequenceBlock() = default;

std::size_t SequenceBlock::bytes() const { return records_ ? records_->size : 0; }

SequenceBatch SequenceBlock::parse() && {
  if (records_) return detail::parse_records(std::exchange(*records_, {}));
  SequenceBatch batch;
  for (const Sequence& sequence : sequences_) {
    batch.names.emplace_back(sequence.name);
    batch.descriptions.emplace_back(sequence.description);
    batch.residues.emplace_back(sequence.residues);
  }
  return batch;
}

SequenceReader::SequenceReader(const Source& source, std::optional<Alphabet> alphabet,
                               SequenceOptions options)
    : cutter_(std::make_unique<detail::SequenceCutter>(source, alphabet, options)),
      alphabet_(cutter_->alphabet()),
      on_bad_record_(std::move(options.on_bad_record)) {}
SequenceReader::SequenceReader(std::span<const Sequence> sequences, Alphabet alphabet,
                               std::size_t block_bytes)
    : alphabet_(alphabet), unread_(sequences), block_bytes_(block_bytes) {}
SequenceReader::SequenceReader(SequenceReader&&) noexcept = default;
SequenceReader& SequenceReader::operator=(SequenceReader&&) noexcept = default;
SequenceReader::~SequenceReader() = default;

std::optional<SequenceBlock> SequenceReader::next_block() {
  if (!cutter_) {
    if (unread_.empty()) return std::nullopt;
    std::size_t count = 0, size = 0;
    do {
      size += unread_[count++].residues.size() + sizeof(Sequence);
    } while (count < unread_.size() && size < block_bytes_);
    return SequenceBlock(std::exchange(unread_, unread_.subspan(count)).first(count));
  }
  std::optional<detail::RawRecords> records = cutter_->next();
  if (!records) return std::nullopt;
  return SequenceBlock(std::move(*records));
}

std::optional<SequenceBatch> SequenceReader::next_batch() {
  std::optional<SequenceBlock> block = next_block();
  if (!block) return std::nullopt;
  SequenceBatch batch = std::move(*block).parse();
  tell_skipped(batch);
  return batch;
}

void SequenceReader::tell_skipped(const SequenceBatch& batch) const {
  for (const std::string& message : batch.skipped) on_bad_record_(message);
}

std::optional<Sequence> SequenceReader::next() {
  while (position_ == batch_.size()) {
    batch_ = {};
    position_ = 0;
    std::optional<SequenceBatch> batch = next_batch();
    if (!batch) return std::nullopt;
    batch_ = std::move(*batch);
  }
  return batch_.sequence(position_++);
}

std::vector<Sequence> read_sequences(SequenceReader& reader) {
  std::vector<Sequence> sequences;
  while (std::optional<Sequence> sequence = reader.next()) {
    sequences.push_back(std::move(*sequence));
  }
  return sequences;
}

std::vector<Sequence> read_sequences(const Source& source, Alphabet alphabet,
                                     const SequenceOptions& options) {
  SequenceReader reader(source, alphabet, options);
  return read_sequences(reader);
}

}  // namespace stripehmm
