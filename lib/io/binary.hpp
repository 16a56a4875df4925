// Values as bytes that are the same on every machine: a line of text that names the format and its
// version, the fields in order, and the CRC-32 of all that. Integers are 8 bytes and reals IEEE
// doubles, both little-endian. Text and lists follow their sizes, an optional value follows a 1 or
// is a 0, and a variant follows its index.
//
// `Layout::fields(value, each)` hands the fields of a struct to `each`.
#pragma once

#include <zlib.h>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <variant>
#include <vector>

#include "io/bytes.hpp"
#include "stripehmm/grid.hpp"

namespace stripehmm::detail::binary {

static_assert(std::endian::native == std::endian::little);

template <class T, class Struct>
constexpr bool is = std::is_same_v<std::remove_const_t<T>, Struct>;

inline std::uint64_t checksum(std::string_view bytes) {
  return crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

template <class Layout>
struct Writer {
  std::string bytes;

  template <class... T>
  void operator()(const T&... values) {
    (put(values), ...);
  }

  void put(std::uint64_t value) {
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
  }
  void put(double value) { put(std::bit_cast<std::uint64_t>(value)); }
  void put(const std::string& text) {
    put(text.size());
    bytes += text;
  }
  template <class T>
  void put(const std::optional<T>& value) {
    put(value.has_value());
    if (value) put(*value);
  }
  template <class T>
  void put(const std::vector<T>& values) {
    put(values.size());
    for (const T& value : values) put(value);
  }
  template <class T>
  void put(const Grid<T>& grid) {
    put(grid.rows());
    put(grid.columns());
    for (const T& value : grid.values()) put(value);
  }
  template <class... T>
  void put(const std::variant<T...>& value) {
    put(value.index());
    std::visit([this](const auto& held) { this->put(held); }, value);
  }
  template <class T>
  void put(const T& value) {
    if constexpr (std::is_empty_v<T>) {
      return;
    } else if constexpr (std::is_class_v<T>) {
      Layout::fields(value, *this);
    } else {
      put(static_cast<std::uint64_t>(value));
    }
  }
};

template <class Layout>
struct Reader {
  std::string_view bytes;

  template <class... T>
  void operator()(T&... values) {
    (get(values), ...);
  }

  std::string_view take(std::uint64_t size) {
    if (size > bytes.size()) throw DamagedInput{"it ends too soon"};
    const std::string_view taken = bytes.substr(0, size);
    bytes.remove_prefix(size);
    return taken;
  }
  std::uint64_t word() {
    std::uint64_t value = 0;
    std::memcpy(&value, take(sizeof value).data(), sizeof value);
    return value;
  }

  void get(double& value) { value = std::bit_cast<double>(word()); }
  void get(std::string& text) { text = take(word()); }
  template <class T>
  void get(std::optional<T>& value) {
    if (word() != 0) get(value.emplace());
  }
  // A list grows as its items are read, so a false size allocates nothing.
  template <class T>
  void get(std::vector<T>& values) {
    for (std::uint64_t left = word(); left > 0; --left) get(values.emplace_back());
  }
  template <class T>
  void get(Grid<T>& grid) {
    const std::uint64_t rows = word(), columns = word();
    if (rows > 0 && (columns == 0 || rows > bytes.size() / columns)) {
      throw DamagedInput{"a table has a false size"};
    }
    grid = Grid<T>(rows, columns);
    for (T& value : grid.values()) get(value);
  }
  template <class... T>
  void get(std::variant<T...>& value) {
    std::uint64_t index = word();
    if (index >= sizeof...(T)) throw DamagedInput{"a value is of no known kind"};
    ((index-- == 0 ? get(value.template emplace<T>()) : void()), ...);
  }
  template <class T>
  void get(T& value) {
    if constexpr (std::is_empty_v<T>) {
      return;
    } else if constexpr (std::is_class_v<T>) {
      Layout::fields(value, *this);
    } else {
      value = static_cast<T>(word());
    }
  }
};

template <class Layout, class T>
std::string pack(std::string_view first_line, const T& value) {
  Writer<Layout> writer{std::string(first_line)};
  writer(value);
  writer(checksum(writer.bytes));
  return std::move(writer.bytes);
}

/// Throws DamagedInput.
template <class Layout, class T>
T unpack(std::string_view first_line, std::string_view bytes) {
  if (!bytes.starts_with(first_line)) throw DamagedInput{"it is of another kind or version"};
  const std::string_view body = bytes.substr(0, bytes.size() - 8);
  if (Reader<Layout>{bytes.substr(body.size())}.word() != checksum(body)) {
    throw DamagedInput{"its checksum is wrong, so it may be cut short"};
  }
  Reader<Layout> reader{body};
  reader.take(first_line.size());
  T value;
  reader(value);
  return value;
}

}  // namespace stripehmm::detail::binary
