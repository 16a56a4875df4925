#include "io/long_record.hpp"

#include <algorithm>
#include <string_view>

#include "io/text.hpp"

namespace stripehmm::detail {
namespace {

struct Measure {
  const TextStream& stream;
  std::size_t header_end = 0;
  RecordLimits limits;
  std::size_t letters = 0, bytes = 0;

  // Returns whether the residues may go on after `piece`.
  bool add(std::string_view piece) {
    std::string_view text = piece;
    for (const char end_mark : std::string_view(">+;#")) text = text.substr(0, text.find(end_mark));
    letters += count_bytes(text, [](char symbol) {
      return static_cast<unsigned char>((symbol | ('a' - 'A')) - 'a') < 26;
    });
    bytes += count_bytes(text, [](char symbol) { return symbol != '\r'; });
    if (letters > limits.residues) {
      stream.fail(header_end, too_long("it", limits.residues, "residues"));
    }
    if (bytes > limits.bytes) stream.fail(header_end, too_long("its text", limits.bytes, "bytes"));
    return text.size() == piece.size();
  }
};

}  // namespace

void read_long_record(TextStream& stream, std::size_t header, RecordLimits limits) {
  Measure held{stream, header + stream.line_at(header).size(), limits};
  if (!held.add(stream.text().substr(held.header_end))) return;
  Measure ahead = held;
  stream.look_ahead(limits.residues - std::min(held.bytes, limits.residues),
                    [&](std::string_view piece) { return ahead.add(piece); });
  std::size_t size = stream.text().size();
  while (stream.fill() && held.add(stream.text().substr(size))) size = stream.text().size();
}

}  // namespace stripehmm::detail
