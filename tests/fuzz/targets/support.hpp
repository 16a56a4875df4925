// What the targets share.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "io/binary.hpp"
#include "stripehmm/error.hpp"

namespace stripehmm::fuzz {

template <class Action>
auto unless_refused(Action action) -> std::optional<decltype(action())> {
  try {
    return action();
  } catch (const Error&) {
    return std::nullopt;
  }
}

/// The bytes with their last eight made the right checksum, so that a change reaches the fields.
inline std::string with_checksum(const std::uint8_t* data, std::size_t size) {
  if (size < sizeof(std::uint64_t)) return {data, data + size};
  detail::binary::Writer<void> writer{{data, data + size - sizeof(std::uint64_t)}};
  writer(detail::binary::checksum(writer.bytes));
  return writer.bytes;
}

}  // namespace stripehmm::fuzz
