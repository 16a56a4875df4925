// Results as Python's text, NumPy's arrays and tables of those. All of it needs the GIL.
#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <memory>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace stripehmm::python {

namespace nb = nanobind;

/// A byte that is not UTF-8 becomes an escape such as \xe9, which Arrow can hold.
inline nb::str to_str(std::string_view text) {
  PyObject* const made =
      PyUnicode_DecodeUTF8(text.data(), static_cast<Py_ssize_t>(text.size()), "backslashreplace");
  if (!made) throw nb::python_error();
  return nb::steal<nb::str>(made);
}

inline nb::bytes to_bytes(std::string_view bytes) { return nb::bytes(bytes.data(), bytes.size()); }
inline std::string_view view_of(const nb::bytes& bytes) { return {bytes.c_str(), bytes.size()}; }

/// An array that takes over `holder`, whose values `data` points to. Nothing is copied.
template <class Holder, class T>
nb::object adopt(std::unique_ptr<Holder> holder, T* data,
                 std::initializer_list<std::size_t> shape) {
  const nb::capsule owner(holder.get(), [](void* p) noexcept { delete static_cast<Holder*>(p); });
  [[maybe_unused]] const Holder* const owned = holder.release();
  return nb::ndarray<nb::numpy, T>(data, shape, owner).cast();
}

template <class T>
nb::object to_array(std::vector<T> values) {
  auto holder = std::make_unique<std::vector<T>>(std::move(values));
  holder->reserve(1);  // NumPy wants an address even for no values.
  T* const data = holder->data();
  const std::size_t size = holder->size();
  return adopt(std::move(holder), data, {size});
}

/// `value(row)` for each row: as bools, 64-bit integers, reals or, for text, objects.
template <class Rows, class Value = std::identity>
nb::object to_column(const Rows& rows, Value value = {}) {
  using T = std::remove_cvref_t<decltype(std::invoke(value, *rows.begin()))>;
  if constexpr (std::is_arithmetic_v<T>) {
    using Whole = std::conditional_t<std::is_same_v<T, bool>, std::uint8_t, std::int64_t>;
    std::vector<std::conditional_t<std::is_integral_v<T>, Whole, T>> values;
    values.reserve(rows.size());
    for (const auto& row : rows) values.push_back(std::invoke(value, row));
    nb::object array = to_array(std::move(values));
    return std::is_same_v<T, bool> ? array.attr("view")("bool") : array;
  } else {
    nb::list texts;
    for (const auto& row : rows) texts.append(to_str(std::invoke(value, row)));
    return nb::module_::import_("numpy").attr("array")(texts, "object");
  }
}

/// Builds a dict of columns, with an entry in each for every one of `rows`.
template <class Rows>
class Table {
 public:
  explicit Table(const Rows& rows) : rows_(rows) {}

  template <class Value>
  void add(const char* name, Value value) {
    columns_[name] = to_column(rows_, value);
  }
  const nb::dict& columns() const { return columns_; }

 private:
  const Rows& rows_;
  nb::dict columns_;
};

}  // namespace stripehmm::python
