#include "stripehmm/sequence_reader.hpp"

#include <doctest/doctest.h>

#include <random>

#include "io/samples.hpp"
#include "stripehmm/limits.hpp"
#include "support/messages.hpp"

namespace stripehmm::test {
namespace {

// "name|description|residues;" for each record.
std::string show(SequenceReader reader) {
  std::string text;
  for (const Sequence& each : read_sequences(reader)) {
    text +=
        each.name + "|" + each.description + "|" + to_text(reader.alphabet(), each.residues) + ";";
  }
  return text;
}

std::string read(const std::string& text, const SequenceOptions& options = {},
                 Alphabet alphabet = Alphabet::amino) {
  return show({Source::from_text(text, "in.fa"), alphabet, options});
}

void refuses(const std::string& text, std::initializer_list<std::string> parts) {
  for (const std::size_t block_bytes : {1, 1000}) {
    check_refuses([&] { read(text, {.block_bytes = block_bytes}); }, parts);
  }
}

const std::string fasta = ">a first one\nMKVL\nEEW\n>empty\n>c x>y\nPQ*\n";
const std::string fastq =
    "@a first one\nMKVL\nEEW\n+a\n@III\n+II\n@empty\n\n+\n\n@c x>y\nPQ*\n+\n>>>\n";
const std::string records = "a|first one|MKVLEEW;empty||;c|x>y|PQ*;";

TEST_CASE("FASTA and FASTQ read the same however they were saved, and wherever blocks end") {
  for (const std::string& clean : {fasta, fastq}) {
    for (const auto& form : saved_forms(clean)) {
      for (const std::size_t block_bytes : {1, 20, 1000}) {
        INFO(form.first, " of ", clean, " in blocks of ", block_bytes);
        CHECK(read(form.second, {.block_bytes = block_bytes}) == records);
      }
    }
  }
}

TEST_CASE("sequence files joined by cat lose no record") {
  for (const std::string& clean : {fasta, fastq}) {
    const std::string unended = clean.substr(0, clean.size() - 1);
    CHECK(read(unended + clean) == records + records);
    const std::string marked = "\xef\xbb\xbf" + clean;
    CHECK(read(clean + marked) == records + records);
    CHECK(read(unended + marked, {.block_bytes = 1}) == records + records);
  }
}

TEST_CASE("gaps, spaces, case and comments are dropped") {
  CHECK(read(">  a\tb\tc \nm-k_v~ L\n;note\nE\xc2\xa0"
             "E\n") == "a|b c|MKVLEE;");
  CHECK(read(">a\nacguTXn\n", {}, Alphabet::dna) == "a||ACGTTNN;");
  CHECK(read(">a\nMK\n  ; note >x\n\xef\xbb\xbf# note\nE\n") == "a||MKE;");
  refuses(">a\nA;K\n", {"\";\" in column 2"});
  refuses(">a\n-;K\n", {"\";\" in column 2"});
  CHECK(read("").empty());
  CHECK(read("\n\n# nothing\n").empty());
}

TEST_CASE("a dot is a stop at a record's end, and needs the option elsewhere") {
  CHECK(read(">a\nMK.\n\n>b\nW. ") == "a||MK*;b||W*;");
  refuses(">a\nMK\n>b\nMK.\nW\n", {"in.fa: line 4", "\"b\"", "column 3", "--dots"});
  CHECK(read(">a\nM.K.\n", {.dots = Dots::gap}) == "a||MK;");
  CHECK(read(">a\nM.K.\n", {.dots = Dots::stop}) == "a||M*K*;");
}

TEST_CASE("bad sequence files are refused by file, line, record and cause") {
  refuses(">a\r\nMK\r\n>b\r\nMK\r\nV7L\r\n", {"in.fa: line 5", "\"b\"", "\"7\" in column 2"});
  refuses(">caf\xc3\xa9\xff\nM\x1b\n", {"\"caf\xc3\xa9\\xff\"", "\\x1b", "--skip-bad"});
  refuses(">a\nMK\n>\nMK\n", {"line 3", "no name"});
  refuses("\nMKVL\n", {"line 2", "FASTA header"});
  refuses(sample("hmmer3/tiny.hmm"), {"line 1", "right order"});
  refuses("BZh91AY", {"bzip2"});
  refuses(std::string(">a\nMK\0\0\0", 8), {"line 2", "\"a\"", "zero byte"});
  refuses(std::string(">a\nMK\n>b\0c\nMK\n", 14), {"line 3", "zero byte"});
  refuses(std::string("\xfd\x37zXZ\0", 6), {"xz"});
  refuses("@a\nMK\n+\nII\n@b\nMK\n+\nI", {"line 8", "\"b\"", "truncated"});
  refuses("@a\nMK\n+\nII\n@b\nMK\n", {"\"b\"", "truncated"});
  refuses("@a\nMK\n+\nIII\n@b\nMK\n+\nII\n", {"line 4", "\"a\"", "differ"});
  refuses("@a\nMK\n+\nI @b\nMK\n+\nII\n", {"line 4", "\"a\"", "differ"});
  refuses("@a\nMK\n@b\nMK\n+\nII\n", {"line 3", "\"a\"", "\"+\" line is missing"});
  refuses("@a\nMK\n+\nII\n>b\nMK\n", {"line 5", "must start with"});
  refuses("@a\nMK\n+\nII\n@b\nM1\n+\nII\n", {"line 6", "\"b\"", "\"1\""});
  check_refuses([] { read(">a\nACGTE\n", {}, Alphabet::dna); }, {"\"E\"", "DNA", "protein"});
  check_refuses([] { read_sequences("/no/such.fa", Alphabet::dna); }, {"/no/such.fa", "No such"});
  check_refuses([] { read_sequences("/", Alphabet::dna); }, {"directory"});
}

TEST_CASE("gzip that is cut, damaged or followed by other data is refused") {
  const std::string packed = through("gzip", fasta);
  for (std::size_t size = 2; size < packed.size(); ++size) {
    refuses(packed.substr(0, size), {"in.fa: line", "truncated"});
  }
  refuses(packed.substr(0, packed.size() - 1), {"line 7", "\"c\""});
  std::string flipped = packed;
  flipped[flipped.size() - 6] ^= 1;
  refuses(flipped, {"damaged"});
  refuses(packed + fasta, {"other data follows"});
}

TEST_CASE("bad records can be skipped and listed") {
  std::vector<std::string> skipped;
  const SequenceOptions options{
      .on_bad_record = [&](const auto& text) { skipped.push_back(text); }};
  CHECK(read(">a\nMK\n>b\nM12\nK.K\n>c\nW\n>d\n?\n", options) == "a||MK;c||W;");
  REQUIRE(skipped.size() == 2);
  check_mentions(skipped[0], {"line 4", "\"b\"", "\"1\""});
  check_mentions(skipped[1], {"line 9", "\"d\""});
}

TEST_CASE("the alphabet is guessed, and DNA is not taken for protein") {
  const auto guess = [](const std::string& text) {
    return SequenceReader(Source::from_text(text), std::nullopt).alphabet();
  };
  CHECK(guess(">ELF\nGTGGG\n>FLEE\ngt\n") == Alphabet::dna);
  CHECK(guess("@a\nACGUUNRA\n+\nEEEFFFII\n") == Alphabet::rna);
  CHECK(guess(">a\nGATTACAE\n") == Alphabet::amino);

  const std::string dna = ">a\nTTTAGGGTTTAGGGTTTAGGGNNNN\n";
  refuses(dna, {"in.fa: line 1", "\"a\"", "looks like DNA", "--force-alphabet"});
  CHECK(read(dna, {.force_alphabet = true}) == "a||TTTAGGGTTTAGGGTTTAGGGNNNN;");
  CHECK(read(">peptide\nGATTACA\n") == "peptide||GATTACA;");
  CHECK_NOTHROW(read(">polyalanine\n" + std::string(100, 'A')));
}

TEST_CASE("records far larger than a block are read whole") {
  std::mt19937 random(1);
  std::string residues(5'000'000, 'A');
  for (char& base : residues) base = "ACGT"[random() % 4];
  const std::string expected = "a||AC;big||" + residues + ";z||GT;";
  const bool as_fasta =
      read(">a\nAC\n>big\n" + residues + "\n>z\nGT", {}, Alphabet::dna) == expected;
  const bool as_fastq =
      read("@a\nAC\n+\nII\n@big\n" + residues + "\n+\n" + residues + "\n@z\nGT\n+\nII", {},
           Alphabet::dna) == expected;
  CHECK(as_fasta);
  CHECK(as_fastq);
}

TEST_CASE("an indented file is streamed, and its records are named") {
  SequenceReader reader(Source::from_text(" >a\n MK\n >b x >y\n MK\n"), Alphabet::amino,
                        {.block_bytes = 1});
  CHECK(reader.next_batch().value_or(SequenceBatch{}).size() == 1);
  refuses(std::string(" >a\n MK\n >b\n M\0", 15), {"line 4", "\"b\"", "zero byte"});
}

TEST_CASE("lines are counted across reads, even where one splits a CRLF") {
  for (const char* shift : {"", " ", "  "}) {
    std::string text = std::string(">a") + shift + "\r\n";
    for (int n = 0; n < 100'000; ++n) text += "W\r\n";
    refuses(text + ">b\r\n1", {"line 100003:"});
  }
}

TEST_CASE("a header past the limit is refused") {
  const std::string endless(max_line_length + 2, 'x');
  check_refuses([&] { read(">a\nMK\n>" + endless); }, {"line 3", "sequence \"xxx", "limit"});
  check_refuses([&] { read("@" + endless); }, {"line 1", "limit"});
}

TEST_CASE("byte ranges that tile a file give each record once") {
  const Scratch scratch;
  for (const char* line_end : {"\n", "\r\n", "\r"}) {
    const std::string text = "\xef\xbb\xbf" + replaced(fasta, "\n", line_end);
    const std::string path = scratch.write("in.fa", text);
    for (std::uint64_t step = 1; step <= text.size(); ++step) {
      std::string all;
      for (std::uint64_t begin = 0; begin < text.size(); begin += step) {
        all += show({path, Alphabet::amino, {.range = ByteRange{begin, begin + step}}});
      }
      CHECK(all == records);
    }
  }
  const SequenceOptions middle{.range = ByteRange{fasta.find(">empty"), fasta.find(">c")}};
  CHECK(show({scratch.write("in.fa", fasta), Alphabet::amino, middle}) == "empty||;");
  for (const std::string& other : {fastq, through("gzip", fasta)}) {
    check_refuses(
        [&] {
          show({scratch.write("other", other), Alphabet::amino, middle});
        },
        {"plain FASTA"});
  }
}

TEST_CASE("real sequence files have their known sizes" * doctest::skip(no_shared_data())) {
  struct Known {
    const char* file;
    Alphabet alphabet;
    std::size_t sequences, residues;
  };
  for (const Known& known : {Known{"proteins.fa.gz", Alphabet::amino, 29'528, 10'359'747},
                             {"long-protein.fa", Alphabet::amino, 1, 34'350},
                             {"dna/MADE1-copies.fa", Alphabet::dna, 100, 7'817},
                             {"dna/Arthur1A-copies.fa", Alphabet::dna, 792, 114'421},
                             {"dna/genome.fa.gz", Alphabet::dna, 3, 4'403'304},
                             {"dna/16S-genes.fa.gz", Alphabet::dna, 300, 440'600},
                             {"dna/hiv-env-amplicons.fa.gz", Alphabet::dna, 1'176, 546'180}}) {
    INFO(known.file);
    SequenceReader reader(shared_path("data/") + known.file, std::nullopt);
    std::size_t sequences = 0, residues = 0;
    while (const auto batch = reader.next_batch()) {
      sequences += batch->size();
      for (const Residues each : batch->residues) residues += each.size();
    }
    CHECK(reader.alphabet() == known.alphabet);
    CHECK(sequences == known.sequences);
    CHECK(residues == known.residues);
  }
}

}  // namespace
}  // namespace stripehmm::test
