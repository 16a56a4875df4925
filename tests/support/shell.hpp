// Scratch files and shell commands.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace stripehmm::test {

std::string read_file(const std::string& path);

/// The parts of `text` between separators. A final separator starts no new part.
std::vector<std::string> split(std::string_view text, char separator);

/// As one word for the shell.
std::string shell_quote(const std::string& word);

struct Outcome {
  int status = 0;  ///< 128 + N after signal N.
  std::string out, err;
};

/// A new folder, which goes with everything in it.
class Scratch {
 public:
  Scratch();
  Scratch(const Scratch&) = delete;
  ~Scratch();

  std::string path(const std::string& name) const { return folder_ + "/" + name; }
  /// Returns the path.
  std::string write(const std::string& name, std::string_view text) const;
  std::string read(const std::string& name) const { return read_file(path(name)); }
  /// Sorted, hidden ones too.
  std::vector<std::string> files() const;

  /// Runs a bash script in the folder, with `pipefail` and an empty standard input.
  Outcome run(const std::string& script) const;

 private:
  std::string root_, folder_;
};

bool has_program(const std::string& name);

}  // namespace stripehmm::test
