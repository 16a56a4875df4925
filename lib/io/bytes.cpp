#include "io/bytes.hpp"

#include <fcntl.h>
#include <iconv.h>
#include <sys/stat.h>
#include <zlib.h>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <limits>
#include <new>
#include <string>
#include <string_view>
#include <utility>

#include "io/descriptor.hpp"

namespace stripehmm::detail {
namespace {

constexpr std::string_view gzip_magic = "\x1f\x8b";

class FileBytes : public Bytes {
 public:
  explicit FileBytes(const Source& source)
      : name_(source.name()),
        file_(source.is_standard_input() ? ::fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                         : ::open(source.path().c_str(), O_RDONLY | O_CLOEXEC)) {
    if (!file_) fail_system(name_, "open");
  }

  void restrict_to(ByteRange range) {
    if (::lseek(file_.get(), static_cast<off_t>(range.begin), SEEK_SET) < 0) {
      fail_system(name_, "seek");
    }
    left_ = range.end - std::min(range.begin, range.end);
  }

  std::size_t read(std::span<char> into) override {
    ssize_t count = 0;
    while ((count = ::read(file_.get(), into.data(), std::min(into.size(), left_))) < 0) {
      if (errno != EINTR) fail_system(name_, "read");
    }
    left_ -= count;
    return count;
  }

  void look_ahead(std::size_t least, const Viewer& view) const override {
    struct stat status {};
    if (::fstat(file_.get(), &status) != 0 || !S_ISREG(status.st_mode)) return;
    off_t position = ::lseek(file_.get(), 0, SEEK_CUR);
    if (left_ <= least || std::cmp_less_equal(status.st_size - position, least)) return;
    std::string piece(std::size_t{128} << 10, '\0');
    for (ssize_t count = 0;; position += count) {
      count = ::pread(file_.get(), piece.data(), piece.size(), position);
      // `read` will come to a failure too, and report it.
      if (count <= 0 || !view(std::string_view(piece.data(), count))) return;
    }
  }

 private:
  std::string name_;
  Descriptor file_;
  std::size_t left_ = std::numeric_limits<std::size_t>::max();
};

class MemoryBytes : public Bytes {
 public:
  explicit MemoryBytes(std::shared_ptr<const std::string> text) : text_(std::move(text)) {}

  std::size_t read(std::span<char> into) override {
    const std::size_t count = text_->copy(into.data(), into.size(), position_);
    position_ += count;
    return count;
  }

 private:
  std::shared_ptr<const std::string> text_;
  std::size_t position_ = 0;
};

// Lets a decoder see bytes before it takes them.
class Lookahead : public Bytes {
 public:
  explicit Lookahead(std::unique_ptr<Bytes> inner) : inner_(std::move(inner)) {}

  // At least `count` bytes, which is a few, unless the input ends first.
  std::span<char> peek(std::size_t count) {
    while (ahead_.size() < count && !ended_) {
      const std::size_t kept = ahead_.size();
      std::memmove(buffer_.get(), ahead_.data(), kept);
      ahead_ = {buffer_.get(), kept + inner_->read({buffer_.get() + kept, capacity - kept})};
      ended_ = ahead_.size() == kept;
    }
    return ahead_;
  }
  bool starts_with(std::string_view magic) {
    const std::span<char> next = peek(magic.size());
    return std::string_view(next.data(), next.size()).starts_with(magic);
  }
  void take(std::size_t count) { ahead_ = ahead_.subspan(count); }

  std::size_t read(std::span<char> into) override {
    if (ahead_.empty()) return ended_ ? 0 : inner_->read(into);
    const std::size_t count = std::min(into.size(), ahead_.size());
    std::copy_n(ahead_.begin(), count, into.begin());
    take(count);
    return count;
  }

  void look_ahead(std::size_t least, const Viewer& view) const override {
    if (ahead_.empty()) inner_->look_ahead(least, view);
  }

 private:
  static constexpr std::size_t capacity = std::size_t{32} << 10;

  std::unique_ptr<Bytes> inner_;
  // Not cleared, so a small file touches one page of it.
  std::unique_ptr<char[]> buffer_ = std::make_unique_for_overwrite<char[]>(capacity);
  std::span<char> ahead_{buffer_.get(), 0};
  bool ended_ = false;
};

// zlib's gzread would do, but that it drops without a word whatever follows the last member.
class GzipBytes : public Bytes {
 public:
  explicit GzipBytes(std::unique_ptr<Lookahead> inner) : inner_(std::move(inner)) {
    if (inflateInit2(&stream_, 16 + MAX_WBITS) != Z_OK) throw std::bad_alloc();
  }
  GzipBytes(const GzipBytes&) = delete;
  ~GzipBytes() override { inflateEnd(&stream_); }

  std::size_t read(std::span<char> into) override {
    stream_.next_out = reinterpret_cast<Bytef*>(into.data());
    stream_.avail_out = static_cast<uInt>(into.size());
    while (stream_.avail_out == into.size() && (in_member_ || start_member())) {
      const std::span<char> input = inner_->peek(1);
      stream_.next_in = reinterpret_cast<Bytef*>(input.data());
      stream_.avail_in = static_cast<uInt>(input.size());
      const int status = inflate(&stream_, Z_NO_FLUSH);
      if (status == Z_MEM_ERROR) throw std::bad_alloc();
      if (status == Z_BUF_ERROR) throw DamagedInput{"the gzip data is truncated"};
      if (status != Z_OK && status != Z_STREAM_END) throw DamagedInput{"the gzip data is damaged"};
      inner_->take(input.size() - stream_.avail_in);
      in_member_ = status == Z_OK;
    }
    return into.size() - stream_.avail_out;
  }

 private:
  bool start_member() {
    while (inner_->starts_with({"\0", 1})) inner_->take(1);  // Padding, which gzip allows.
    if (inner_->peek(1).empty()) return false;
    if (!inner_->starts_with(gzip_magic)) throw DamagedInput{"other data follows the gzip data"};
    inflateReset(&stream_);
    return true;
  }

  std::unique_ptr<Lookahead> inner_;
  z_stream stream_{};
  bool in_member_ = true;
};

class Utf16Bytes : public Bytes {
 public:
  explicit Utf16Bytes(std::unique_ptr<Lookahead> inner)
      : inner_(std::move(inner)), converter_(iconv_open("UTF-8", "UTF-16")) {
    if (reinterpret_cast<std::intptr_t>(converter_) == -1) fail_system("UTF-16 input", "convert");
  }
  Utf16Bytes(const Utf16Bytes&) = delete;
  ~Utf16Bytes() override { iconv_close(converter_); }

  std::size_t read(std::span<char> into) override {
    const std::span<char> input = inner_->peek(6);  // The mark and a surrogate pair.
    char* from = input.data();
    char* to = into.data();
    std::size_t unread = input.size();
    std::size_t room = into.size();
    iconv(converter_, &from, &unread, &to, &room);
    if (unread > 0 && room == into.size()) throw DamagedInput{"the UTF-16 text is damaged"};
    inner_->take(input.size() - unread);
    return into.size() - room;
  }

 private:
  std::unique_ptr<Lookahead> inner_;
  iconv_t converter_;
};

}  // namespace

std::unique_ptr<Bytes> open_bytes(const Source& source) {
  auto bytes = source.text()
                   ? std::make_unique<Lookahead>(std::make_unique<MemoryBytes>(source.text()))
                   : std::make_unique<Lookahead>(std::make_unique<FileBytes>(source));
  if (bytes->starts_with(gzip_magic)) {
    bytes = std::make_unique<Lookahead>(std::make_unique<GzipBytes>(std::move(bytes)));
  }
  if (bytes->starts_with("\xff\xfe") || bytes->starts_with("\xfe\xff")) {
    return std::make_unique<Utf16Bytes>(std::move(bytes));
  }
  return bytes;
}

std::unique_ptr<Bytes> open_range(const Source& source, ByteRange range) {
  auto file = std::make_unique<FileBytes>(source);
  file->restrict_to(range);
  return file;
}

}  // namespace stripehmm::detail
