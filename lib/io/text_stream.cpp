#include "io/text_stream.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <new>
#include <utility>

#include "io/text.hpp"
#include "stripehmm/error.hpp"
#include "stripehmm/limits.hpp"

namespace stripehmm::detail {
namespace {

constexpr std::size_t read_size = std::size_t{128} << 10;
// A larger piece is handed over in the buffer that holds it, and the rest is copied instead.
constexpr std::size_t largest_copy = std::size_t{4} << 20;

void resize(Buffer& buffer, std::size_t size) {
  char* const old = buffer.release();
  char* const memory = static_cast<char*>(std::realloc(old, std::max<std::size_t>(size, 1)));
  buffer.reset(memory != nullptr ? memory : old);
  if (memory == nullptr) throw std::bad_alloc();
}

Buffer copy_of(std::string_view text) {
  Buffer buffer;
  resize(buffer, text.size());
  text.copy(buffer.get(), text.size());
  return buffer;
}

}  // namespace

TextStream::TextStream(const Source& source, NameRecord name_record)
    : TextStream(nullptr, source.name(), name_record) {
  try {
    bytes_ = open_bytes(source);
  } catch (const DamagedInput& damage) {
    fail(0, damage.cause);
  }
}

TextStream::TextStream(std::unique_ptr<Bytes> bytes, std::string file, NameRecord name_record)
    : bytes_(std::move(bytes)), file_(std::move(file)), name_record_(name_record) {}

std::size_t TextStream::unify_line_ends(char* text, std::size_t size) {
  if (!after_return_ && std::memchr(text, '\r', size) == nullptr) return size;
  std::size_t kept = 0;
  for (const char symbol : std::string_view(text, size)) {
    if (symbol != '\n' || !after_return_) text[kept++] = symbol == '\r' ? '\n' : symbol;
    after_return_ = symbol == '\r';
  }
  return kept;
}

bool TextStream::fill() {
  if (ended_) return false;
  if (begin_ > 0 && begin_ >= end_ - begin_) {
    std::memmove(buffer_.get(), buffer_.get() + begin_, end_ - begin_);
    end_ -= std::exchange(begin_, 0);
  }
  if (capacity_ - end_ < read_size) {
    const std::size_t capacity = end_ + end_ / 4 + 2 * read_size;
    resize(buffer_, capacity);
    capacity_ = capacity;
  }
  const std::size_t checked = text().size();
  try {
    const std::size_t count = bytes_->read({buffer_.get() + end_, read_size});
    end_ += unify_line_ends(buffer_.get() + end_, count);
    ended_ = count == 0;
  } catch (const DamagedInput& damage) {
    fail(text().size(), damage.cause);
  }
  if (const std::size_t zero = text().find('\0', checked); zero != std::string_view::npos) {
    fail(zero,
         "there is a zero byte, so the file is damaged or not text" + describe_binary(text()));
  }
  return !ended_;
}

bool TextStream::fill_to(std::size_t size) {
  while (text().size() < size) {
    if (!fill()) return false;
  }
  return true;
}

std::string_view TextStream::line_at(std::size_t offset) {
  std::size_t end = offset;
  do {
    end = std::min(text().find('\n', end), text().size());
    if (end - offset > max_line_length) {
      fail(end, too_long("the line", max_line_length, "bytes"));
    }
  } while (end == text().size() && fill());
  return text().substr(offset, end - offset);
}

void TextStream::skip(std::size_t count) {
  line_ += count_line_ends(text().substr(0, count));
  begin_ += count;
}

bool TextStream::skip_filler(std::string_view comments) {
  for (;;) {
    fill_to(byte_order_mark.size());
    if (text().empty()) return false;
    if (text().starts_with(byte_order_mark)) {
      skip(byte_order_mark.size());
    } else if (is_blank(text().front())) {
      skip(1);
    } else if (comments.find(text().front()) != std::string_view::npos) {
      skip(line_at(0).size());
    } else {
      return true;
    }
  }
}

Buffer TextStream::take(std::size_t count) {
  const std::string_view taken = text().substr(0, count);
  skip(count);
  if (count <= largest_copy) return copy_of(taken);
  const std::size_t rest = text().size();
  Buffer whole = std::exchange(buffer_, copy_of(text()));
  begin_ = 0;
  end_ = capacity_ = rest;
  std::memmove(whole.get(), taken.data(), count);
  resize(whole, count);
  return whole;
}

void TextStream::fail(std::size_t offset, std::string_view cause) const {
  const std::string_view before = text().substr(0, offset);
  const std::string record = name_record_ != nullptr ? name_record_(before) : "";
  Place{file_, line_ + count_line_ends(before)}.fail(
      record.empty() ? std::string(cause) : fmt::format("{}: {}", record, cause));
}

}  // namespace stripehmm::detail
