// The bytes of a source, decompressed and as UTF-8.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <string_view>

#include "stripehmm/sequence_reader.hpp"
#include "stripehmm/source.hpp"

namespace stripehmm::detail {

class Bytes {
 public:
  virtual ~Bytes() = default;

  /// Fills the front of `into`, which has room for a character at least, and returns how much of
  /// it. 0 is the end.
  virtual std::size_t read(std::span<char> into) = 0;

  /// Gets a piece of the bytes, and returns whether it wants the next.
  using Viewer = std::function<bool(std::string_view)>;
  /// Shows `view` what is still unread, if this is a plain file with over `least` bytes left.
  virtual void look_ahead(std::size_t /*least*/, const Viewer& /*view*/) const {}
};

/// What `read` throws at bytes that cannot be decoded. The reader adds the place.
struct DamagedInput {
  const char* cause;
};

std::unique_ptr<Bytes> open_bytes(const Source& source);

/// The bytes of a file as they are, from `range.begin` to `range.end` or its end.
std::unique_ptr<Bytes> open_range(const Source& source, ByteRange range);

}  // namespace stripehmm::detail
