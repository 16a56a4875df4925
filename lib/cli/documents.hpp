// The manual page and the shell completion, made from what the commands declare.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "arguments.hpp"

namespace stripehmm::cli {

struct CommandHelp {
  std::string_view name, summary;
  std::vector<Declaration> arguments;
};

/// In the man macros of roff.
std::string manual_page(std::span<const CommandHelp> commands);

std::string bash_completion(std::span<const CommandHelp> commands);

}  // namespace stripehmm::cli
