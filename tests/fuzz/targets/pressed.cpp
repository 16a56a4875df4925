// Any bytes are either refused or give valid profiles, with filter tables of their size. The input
// is a `.h3f` file followed by its `.h3m`.
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>
#include <thread>

#include "io/pressed_library.hpp"
#include "support.hpp"

using namespace stripehmm;

namespace {

class Files {
 public:
  Files() {
    write("", "");
    // The pressed files must be newer than the text, by the file system's coarse clock.
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
  ~Files() {
    for (const char* suffix : {"", ".h3f", ".h3m"}) ::unlink((text + suffix).c_str());
  }

  void write(const char* suffix, std::string_view bytes) const {
    ::unlink((text + suffix).c_str());  // Truncating a file instead would wait for the disk.
    std::ofstream(text + suffix, std::ios::binary) << bytes;
  }

  const std::string text =
      std::filesystem::temp_directory_path() / ("stripehmm-fuzz-" + std::to_string(::getpid()));
};

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static const Files files;
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  const std::size_t profiles_start = std::min(bytes.find("\xba\xed\xed\xe8"), size);
  files.write(".h3f", bytes.substr(0, profiles_start));
  files.write(".h3m", bytes.substr(profiles_start));

  auto library = detail::PressedLibrary::open(files.text);
  if (!library) return 0;
  detail::PressedFilter filter;
  while (fuzz::unless_refused([&] { return library->next(filter); }).value_or(false)) {
    const std::size_t row = filter.vectors * detail::PressedFilter::lanes;
    if (row < filter.length || filter.costs.size() < row * code_count(library->alphabet())) {
      std::abort();
    }
    fuzz::unless_refused([&] { return library->has_cutoff(filter, 0); });
    const auto profile = fuzz::unless_refused([&] { return library->profile(filter); });
    if (profile && profile->length() != filter.length) std::abort();
  }
  return 0;
}
