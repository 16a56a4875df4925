// The real limits take gigabytes, so these are a thousandth of them.
#include "io/long_record.hpp"

#include <doctest/doctest.h>

#include "io/samples.hpp"
#include "support/messages.hpp"

namespace stripehmm::test {
namespace {

using detail::TextStream;

constexpr detail::RecordLimits limits{.residues = 2'000'000, .bytes = 2'125'000};
constexpr std::size_t one_read = 200'000;

// As many residues as the limit allows, in both cases and with gaps.
std::string longest(const std::string& line_end) {
  std::string text;
  for (int n = 0; n < 50'000; ++n) text += "ACGTNacgtnACGTNacgtnACGTNacgtnACGTNacgtn-" + line_end;
  return text;
}

// The size of the window when the record is refused.
std::size_t held_at_refusal(const Source& source, const std::string& cause) {
  TextStream stream(source);
  check_refuses([&] { read_long_record(stream, 0, limits); }, {"line 1", cause});
  return stream.text().size();
}

TEST_CASE("a sequence at the limit is read, whatever follows it") {
  const Scratch scratch;
  for (const char* line_end : {"\n", "\r\n"}) {
    for (const char* next : {"", ">next\n", "+\n", "; a comment\n>next\n"}) {
      const std::string text = ">name\n" + longest(line_end) + next + (*next ? longest("\n") : "");
      TextStream stream(scratch.write("in.fa", text));
      CHECK_NOTHROW(read_long_record(stream, 0, limits));
      CHECK(stream.text().size() >= longest("\n").size());
    }
  }
}

TEST_CASE("a sequence past a limit is refused: in a plain file unread, and elsewhere at once") {
  const Scratch scratch;
  const std::string one_more = ">name\n" + longest("\n") + "A\n";
  const std::string gaps = ">name\n" + std::string(limits.bytes, '-');
  CHECK(held_at_refusal(scratch.write("in.fa", one_more), "2000000 residues") < one_read);
  CHECK(held_at_refusal(scratch.write("in.fa", gaps), "2125000 bytes") < one_read);
  const std::string packed = scratch.write("in.gz", through("gzip -1", one_more + longest("\n")));
  CHECK(held_at_refusal(packed, "2000000 residues") < one_more.size() + one_read);
}

}  // namespace
}  // namespace stripehmm::test
