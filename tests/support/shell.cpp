#include "support/shell.hpp"

#include <sys/wait.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <stdexcept>

namespace stripehmm::test {

namespace fs = std::filesystem;

std::string read_file(const std::string& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error("cannot open " + path);
  std::ostringstream text;
  text << file.rdbuf();
  return text.str();
}

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  while (!text.empty()) {
    parts.emplace_back(text.substr(0, text.find(separator)));
    text.remove_prefix(std::min(parts.back().size() + 1, text.size()));
  }
  return parts;
}

std::string shell_quote(const std::string& word) {
  std::string quoted = "'";
  for (const char symbol : word) quoted += symbol == '\'' ? "'\\''" : std::string(1, symbol);
  return quoted + "'";
}

Scratch::Scratch() : root_(fs::temp_directory_path() / "stripehmm-test-XXXXXX") {
  if (::mkdtemp(root_.data()) == nullptr) throw std::runtime_error("cannot create " + root_);
  folder_ = root_ + "/files";
  fs::create_directory(folder_);
}

Scratch::~Scratch() {
  std::error_code ignored;
  fs::remove_all(root_, ignored);
}

std::string Scratch::write(const std::string& name, std::string_view text) const {
  std::ofstream(path(name), std::ios::binary) << text;
  return path(name);
}

std::vector<std::string> Scratch::files() const {
  std::vector<std::string> names;
  for (const auto& entry : fs::directory_iterator(folder_))
    names.push_back(entry.path().filename());
  std::sort(names.begin(), names.end());
  return names;
}

Outcome Scratch::run(const std::string& script) const {
  const std::string command = "cd " + shell_quote(folder_) + " && bash -o pipefail -c " +
                              shell_quote(script) + " </dev/null >../out 2>../err";
  const int status = std::system(command.c_str());
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
          read_file(root_ + "/out"), read_file(root_ + "/err")};
}

bool has_program(const std::string& name) { return Scratch().run("type " + name).status == 0; }

}  // namespace stripehmm::test
