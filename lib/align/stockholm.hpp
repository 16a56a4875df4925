#pragma once

#include <string>
#include <vector>

#include "align/layout.hpp"
#include "stripehmm/alignment.hpp"

namespace stripehmm::align {

/// A `#=GC` line: a character for each node, or none.
struct NodeAnnotation {
  std::string tag, by_node;
};

/// Changes the names that Stockholm cannot hold.
void write_stockholm(std::vector<TextRow>& rows, const Layout& layout, std::size_t block_width,
                     const std::vector<NodeAnnotation>& annotations, const TextSink& sink);

}  // namespace stripehmm::align
