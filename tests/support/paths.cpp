#include "support/paths.hpp"

namespace stripehmm::test {

std::string source_path(const std::string& relative) { return SOURCE_DIR "/" + relative; }

std::string shared_path(const std::string& relative) { return SHARED_DATA "/" + relative; }

bool no_shared_data() { return std::string(SHARED_DATA).empty(); }

}  // namespace stripehmm::test
