#include "stripehmm/output_file.hpp"

#include <doctest/doctest.h>

#include <filesystem>

#include "support/messages.hpp"
#include "support/shell.hpp"

namespace stripehmm::test {
namespace {

namespace fs = std::filesystem;
using Names = std::vector<std::string>;

const std::string long_text(300'000, 'x');

void save(const std::string& path, const std::string& text, const Names& inputs = {}) {
  OutputFile output(path, inputs);
  output.write(text);
  output.commit();
}

TEST_CASE("an output changes nothing until it is committed") {
  const Scratch scratch;
  const std::string path = scratch.write("out", "old");
  fs::permissions(path, static_cast<fs::perms>(0662));
  {
    OutputFile replacing(path), creating(scratch.path("new"));
    replacing.write(long_text);
    creating.write(long_text);
    replacing.flush();
  }
  CHECK(scratch.files() == Names{"out"});
  CHECK(scratch.read("out") == "old");

  OutputFile output(path);
  output.write("a");
  output.write(long_text);
  output.write("z");
  output.commit();
  CHECK(scratch.files() == Names{"out"});
  CHECK((scratch.read("out") == "a" + long_text + "z"));
  CHECK(fs::status(path).permissions() == static_cast<fs::perms>(0662));
  check_refuses([&] { output.write("more"); }, {"after the commit"});
}

TEST_CASE("an output keeps the owner and the group of the file that it replaces") {
  const Scratch scratch;
  const std::string path = scratch.write("out", "old");
  // Root can give the file away, and others can choose among their groups.
  const std::string before =
      scratch.run("chown 1:1 out || chgrp $(id -G | awk '{print $NF}') out; stat -c %u:%g out").out;
  save(path, "new");
  CHECK(scratch.run("stat -c %u:%g out").out == before);
}

TEST_CASE("an output follows symbolic links, even to a file that is not there yet") {
  const Scratch scratch;
  scratch.run("mkdir sub; ln -s ../real sub/second; ln -s sub/second first; ln -s loop loop");
  for (const char* text : {"created", "replaced"}) {
    save(scratch.path("first"), text);
    CHECK(scratch.read("real") == text);
    CHECK(fs::is_symlink(scratch.path("first")));
  }
  check_refuses([&] { save(scratch.path("loop"), ""); }, {"loop", "symbolic links"});
}

TEST_CASE("an output that is an input, under any name, is refused") {
  const Scratch scratch;
  const std::string input = scratch.write("in", "data");
  scratch.run("ln in hard; ln -s in soft");
  for (const char* name : {"in", "./in", "hard", "soft"}) {
    check_refuses([&] { save(scratch.path(name), "", {"/no/such", input}); }, {"also an input"});
  }
  CHECK(scratch.read("in") == "data");
  CHECK_NOTHROW(save("/dev/null", "text", {"/dev/null"}));
}

TEST_CASE("an output that cannot be written says why") {
  const Scratch scratch;
  check_refuses([&] { save(scratch.path("no/out"), ""); }, {"no/out", "No such"});
  check_refuses([&] { save(scratch.path(""), ""); }, {"directory"});
  check_refuses([] { save("/dev/full", "text"); }, {"/dev/full", "No space"});
}

TEST_CASE("an output named .gz is compressed") {
  const Scratch scratch;
  OutputFile output(scratch.path("out.gz"));
  output.write(long_text);
  output.flush();
  output.write("end");
  output.commit();
  save(scratch.path("empty.gz"), "");
  const Outcome unpacked = scratch.run("gzip -dc out.gz empty.gz");
  CHECK(unpacked.status == 0);
  CHECK((unpacked.out == long_text + "end"));
}

}  // namespace
}  // namespace stripehmm::test
