// Any bytes are either refused or give valid profiles, with filter tables of their size. The input
// is a `.h3f` file, its `.h3m`, and the text of a library.
#include <unistd.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>

#include "io/pressed_library.hpp"
#include "support.hpp"

using namespace stripehmm;

namespace {

class Files {
 public:
  ~Files() {
    for (const char* suffix : {".txt", ".h3f", ".h3m"}) ::unlink((stem + suffix).c_str());
  }

  void write(const char* suffix, std::string_view bytes) const {
    ::unlink((stem + suffix).c_str());  // Truncating a file instead would wait for the disk.
    std::ofstream(stem + suffix, std::ios::binary) << bytes;
  }

  const std::string stem =
      std::filesystem::temp_directory_path() / ("stripehmm-fuzz-" + std::to_string(::getpid()));
};

void read_pressed(const std::string& stem) {
  auto library = detail::PressedLibrary::open(stem);
  if (!library) return;
  while (const auto* filter =
             fuzz::unless_refused([&] { return library->next(); }).value_or(nullptr)) {
    const std::size_t row = filter->vectors * detail::PressedFilter::lanes;
    if (row < filter->length || filter->costs.size() < row * code_count(library->alphabet())) {
      std::abort();
    }
    fuzz::unless_refused([&] { return library->has_cutoff(0); });
    const auto profile = fuzz::unless_refused([&] { return library->profile(); });
    if (profile && profile->length() != filter->length) std::abort();
  }
}

void read_text(const std::string& path) {
  detail::LibraryText text{detail::FileWindow(path)};
  while (const auto heading =
             fuzz::unless_refused([&] { return text.next(); }).value_or(std::nullopt)) {
    const auto profile = fuzz::unless_refused([&] { return text.profile(); });
    if (profile && profile->length() != heading->length) std::abort();
  }
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const Files files;
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  const std::size_t text_start = std::min(bytes.find("HMMER3/"), size);
  const std::size_t profiles_start = std::min(bytes.find("\xba\xed\xed\xe8"), text_start);
  files.write(".h3f", bytes.substr(0, profiles_start));
  files.write(".h3m", bytes.substr(profiles_start, text_start - profiles_start));
  files.write(".txt", bytes.substr(text_start));
  read_pressed(files.stem);
  read_text(files.stem + ".txt");
  return 0;
}
