#include <doctest/doctest.h>

#include "stripehmm/alignment.hpp"
#include "support/messages.hpp"
#include "support/shell.hpp"

namespace stripehmm::test {
namespace {

AlignedRow row(const char* name, const std::string& letters, const std::string& steps,
               const char* description = "") {
  return {{name, description, encode(Alphabet::amino, letters)}, steps};
}

std::string written(AlignmentFormat format, const std::vector<AlignedRow>& rows,
                    std::size_t length = 3, const std::string& mask = {}) {
  std::string text;
  AlignmentWriter writer(
      format, Alphabet::amino, length, [&](auto piece) { text += piece; }, mask);
  for (const AlignedRow& each : rows) writer.add(each);
  writer.finish();
  return text;
}

TEST_CASE("each format lays out flanks, inserts and gaps") {
  std::vector rows{row("a", "ACDEFGHIKL", "IIMIIIIMMI", "first one"),
                   row("bb", "WYO*QRA", "IMMDIIII"), row("c", "ACDEF", "DIIIMM")};
  CHECK(written(AlignmentFormat::afa, rows) ==
        ">a first one\nacDefghIKl...\n>bb\n.wY....O-*qra\n>c\n..-a.cdEF....\n");
  CHECK(written(AlignmentFormat::a3m, rows) ==
        ">a first one\nacDefghIKl\n>bb\nwYX-qra\n>c\n-acdEF\n");

  rows.resize(2);
  rows[0].posterior = {0, 0.04F, 0.06F, 0.5F, 0.5F, 0.5F, 0.5F, 0.94F, 0.96F, 1};
  rows[1].posterior.assign(7, 0.3F);
  CHECK(written(AlignmentFormat::stockholm, rows, 3, ".m.") ==
        "# STOCKHOLM 1.0\n\n"
        "#=GS a  DE first one\n\n"
        "a            acDefghIKl...\n"
        "#=GR a  PP   00155559**...\n"
        "bb           .wY....O-*qra\n"
        "#=GR bb PP   .33....3.3333\n"
        "#=GC PP_cons ..2....6*....\n"
        "#=GC RF      ..x....xx....\n"
        "#=GC MM      .......m.....\n"
        "//\n");
}

TEST_CASE("A2M has no O in either case, since its readers drop them") {
  CHECK(written(AlignmentFormat::a2m, {row("a", "OACD", "IMMM")}) == ">a\nxACD\n");
}

TEST_CASE("long rows are wrapped, and an insert may span Stockholm's blocks") {
  const std::vector rows{row("a", std::string(453, 'A'), "M" + std::string(450, 'I') + "MM"),
                         row("b", "CDEFGH", "MIIIMM")};
  std::string b;
  for (const std::string& line : split(written(AlignmentFormat::stockholm, rows), '\n')) {
    CHECK(line.size() <= 213);
    if (line.starts_with("b ")) b += line.substr(13);
  }
  CHECK(b == "Cd" + std::string(447, '.') + "efGH");
  CHECK(split(written(AlignmentFormat::a2m, rows), '\n').size() == 11);
  CHECK(split(written(AlignmentFormat::a3m, rows), '\n').size() == 4);
}

TEST_CASE("no name or description becomes markup, and no row is lost") {
  std::vector rows{row("#=GC", "ACD", "MMM", "x\n//\ry"), row("//", "ACD", "MMM"),
                   row("a b\n>c", "ACD", "MMM"), row("", "", "DDD")};
  CHECK(written(AlignmentFormat::stockholm, rows) ==
        "# STOCKHOLM 1.0\n\n#=GS _#=GC  DE x // y\n\n_#=GC          ACD\n_//            ACD\n"
        "a_b_>c         ACD\n_              ---\n#=GC RF        xxx\n//\n");
  CHECK(written(AlignmentFormat::afa, rows) ==
        ">#=GC x // y\nACD\n>//\nACD\n>a_b_>c\nACD\n>_\n---\n");

  rows.push_back(row("_//", "ACD", "MMM"));
  check_mentions(written(AlignmentFormat::stockholm, rows), {"\n1|_// ", "\n4|_// "});
}

TEST_CASE("a row that does not fit is refused") {
  for (const char* steps : {"MM", "MMMD", "MMI", "MMMx"}) {
    check_refuses([&] { written(AlignmentFormat::afa, {row("odd", "ACD", steps)}); },
                  {"odd", "fit"});
  }
}

}  // namespace
}  // namespace stripehmm::test
