#include "stripehmm/output_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <zlib.h>

#include <array>
#include <filesystem>
#include <new>
#include <optional>
#include <random>
#include <tuple>

#include "io/descriptor.hpp"

namespace stripehmm {
namespace {

namespace fs = std::filesystem;
using detail::Descriptor;
using detail::fail_system;
using Status = struct stat;

constexpr std::size_t buffer_size = std::size_t{64} << 10;

// The path `-` stands for the descriptor `standard`.
std::optional<Status> status_of(const std::string& path, int standard) {
  Status status{};
  if ((path == "-" ? ::fstat(standard, &status) : ::stat(path.c_str(), &status)) != 0) return {};
  return status;
}

bool same_file(const std::optional<Status>& a, const std::optional<Status>& b) {
  return a && b && a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

// Where a chain of symbolic links ends, whether or not a file is there yet. Nothing if it passes
// through /proc, as /dev/stdout and /dev/fd/3 do: such a link names a file that is open already.
std::optional<fs::path> follow_links(fs::path path) {
  std::error_code error;
  while (fs::is_symlink(path, error)) {
    const fs::path folder = fs::canonical(fs::absolute(path).parent_path(), error);
    if (folder.native().starts_with("/proc/")) return std::nullopt;
    path = folder / fs::read_symlink(path, error);
  }
  return path;
}

class Deflater {
 public:
  Deflater() {
    if (deflateInit2(&stream_, Z_DEFAULT_COMPRESSION, Z_DEFLATED, 16 + MAX_WBITS, 8,
                     Z_DEFAULT_STRATEGY) != Z_OK) {
      throw std::bad_alloc();
    }
  }
  Deflater(const Deflater&) = delete;
  ~Deflater() { deflateEnd(&stream_); }

  // With `finish`, it ends a gzip member, and more text starts another.
  std::string compress(std::string_view text, bool finish) {
    std::string packed;
    std::array<char, 16384> chunk{};
    stream_.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(text.data()));
    stream_.avail_in = static_cast<uInt>(text.size());
    do {
      stream_.next_out = reinterpret_cast<Bytef*>(chunk.data());
      stream_.avail_out = chunk.size();
      deflate(&stream_, finish ? Z_FINISH : Z_NO_FLUSH);
      packed.append(chunk.data(), chunk.size() - stream_.avail_out);
    } while (stream_.avail_out == 0);
    if (finish) deflateReset(&stream_);
    return packed;
  }

 private:
  z_stream stream_{};
};

}  // namespace

struct OutputFile::State {
  std::string name;
  Descriptor file;
  fs::path target;     // Empty when `file` is the output itself.
  fs::path temporary;  // Empty while `file` has no name.
  std::optional<Deflater> deflater;
  std::string buffer;
  bool flushed = false;

  ~State() {
    if (!temporary.empty()) ::unlink(temporary.c_str());
  }

  fs::path folder() const { return target.has_parent_path() ? target.parent_path() : "."; }
  fs::path fresh_name() const {
    std::random_device random;
    return folder() / fmt::format(".stripehmm-{:08x}{:08x}.partial", random(), random());
  }
  std::string link_to_file() const { return fmt::format("/proc/self/fd/{}", file.get()); }

  // A file with no name leaves nothing behind after a kill, but not every file system has them.
  void open_temporary(const std::optional<Status>& old) {
    if (old && ::access(target.c_str(), W_OK) != 0) fail_system(name, "write");
    const mode_t mode = old ? old->st_mode & 0777 : 0666;
    file = Descriptor(::open(folder().c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, mode));
    if (!file || ::access(link_to_file().c_str(), F_OK) != 0) {
      const fs::path path = fresh_name();
      file = Descriptor(::open(path.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, mode));
      if (!file) fail_system(name, "create");
      temporary = path;
    }
    if (!old) return;
    // Either may be refused, by the file system or for want of the right, and the output stands.
    std::ignore = ::fchown(file.get(), ::geteuid() == 0 ? old->st_uid : ::geteuid(), old->st_gid);
    ::fchmod(file.get(), mode);  // The umask took its share.
  }

  void send(std::string_view text) const {
    while (!text.empty()) {
      const ssize_t count = ::write(file.get(), text.data(), text.size());
      if (count < 0 && errno != EINTR) fail_system(name, "write");
      if (count > 0) text.remove_prefix(count);
    }
  }

  void emit(std::string_view text, bool finish) {
    if (!deflater) return send(text);
    for (; text.size() > buffer_size; text.remove_prefix(buffer_size)) {
      send(deflater->compress(text.substr(0, buffer_size), false));
    }
    send(deflater->compress(text, finish));
  }
};

OutputFile::OutputFile(const std::string& path, const std::vector<std::string>& inputs)
    : state_(std::make_unique<State>()) {
  State& state = *state_;
  state.name = path == "-" ? "stdout" : path;
  if (path.empty()) throw Error("the output's path is empty");
  const std::optional<Status> old = status_of(path, STDOUT_FILENO);
  if (!old && errno != ENOENT) fail_system(state.name, "write");
  const bool regular = !old || S_ISREG(old->st_mode);
  for (const std::string& input : inputs) {
    if (regular && same_file(old, status_of(input, STDIN_FILENO))) {
      throw Error(fmt::format("{}: the output is also an input ({})", state.name, input));
    }
  }
  if (path.ends_with(".gz")) state.deflater.emplace();

  const std::optional<fs::path> target = path == "-" ? std::nullopt : follow_links(path);
  if (target && regular) {
    state.target = *target;
    state.open_temporary(old);
    return;
  }
  state.file = Descriptor(same_file(old, status_of("-", STDOUT_FILENO))
                              ? ::fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0)
                              : ::open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));
  if (!state.file) fail_system(state.name, "write");
}

OutputFile::OutputFile(OutputFile&&) noexcept = default;
OutputFile& OutputFile::operator=(OutputFile&&) noexcept = default;
OutputFile::~OutputFile() = default;

bool OutputFile::replaces() const { return !state_->target.empty(); }

void OutputFile::write(std::string_view text) {
  State& state = *state_;
  if (!state.file) throw Error(state.name + ": cannot write after the commit");
  state.flushed = false;
  if (state.buffer.size() + text.size() <= buffer_size) {
    state.buffer += text;
    return;
  }
  state.emit(state.buffer, false);
  state.buffer.clear();
  state.emit(text, false);
}

void OutputFile::flush() {
  State& state = *state_;
  if (state.flushed) return;
  state.emit(state.buffer, true);
  state.buffer.clear();
  state.flushed = true;
}

void OutputFile::commit() {
  State& state = *state_;
  flush();
  if (!state.target.empty() && state.temporary.empty()) {
    const fs::path path = state.fresh_name();
    if (::linkat(AT_FDCWD, state.link_to_file().c_str(), AT_FDCWD, path.c_str(),
                 AT_SYMLINK_FOLLOW) != 0) {
      fail_system(state.name, "create");
    }
    state.temporary = path;
  }
  if (::close(state.file.release()) != 0) fail_system(state.name, "write");
  if (state.target.empty()) return;
  if (::rename(state.temporary.c_str(), state.target.c_str()) != 0) {
    fail_system(state.name, "create");
  }
  state.temporary.clear();
}

}  // namespace stripehmm
