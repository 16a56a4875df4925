#include "support/memory_limit.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include "stripehmm/error.hpp"

namespace stripehmm::detail {

void require_memory(std::size_t residues, std::size_t bytes_each) {
  static const double machine =
      static_cast<double>(::sysconf(_SC_PHYS_PAGES)) * static_cast<double>(::sysconf(_SC_PAGESIZE));
  const double needed = static_cast<double>(residues) * static_cast<double>(bytes_each);
  if (needed <= machine) return;
  throw Error(
      fmt::format("a sequence of {} residues needs {:.0f} GB for this, and the machine has {:.0f}; "
                  "cut it into pieces",
                  residues, needed / 1e9, machine / 1e9));
}

}  // namespace stripehmm::detail
