#pragma once

#include <memory>
#include <string>
#include <utility>

namespace stripehmm {

/// What a reader reads: a file, standard input or text in memory. Any of them may be gzip.
class Source {
 public:
  /// The path `-` is standard input.
  Source(std::string path) : path_(std::move(path)) {}
  Source(const char* path) : path_(path) {}

  /// `name` stands for the text in messages.
  static Source from_text(std::string text, std::string name = "text") {
    Source source(std::move(name));
    source.text_ = std::make_shared<const std::string>(std::move(text));
    return source;
  }

  const std::string& path() const { return path_; }
  /// Null for a file.
  const std::shared_ptr<const std::string>& text() const { return text_; }
  bool is_standard_input() const { return !text_ && path_ == "-"; }
  /// What messages call it.
  std::string name() const { return is_standard_input() ? "stdin" : path_; }

 private:
  std::string path_;
  std::shared_ptr<const std::string> text_;
};

}  // namespace stripehmm
