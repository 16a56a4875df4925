// Python's sequences as the text of a FASTA file.
#include <fmt/core.h>
#include <nanobind/stl/string_view.h>

#include <algorithm>
#include <string_view>

#include "arrays.hpp"
#include "inputs.hpp"
#include "stripehmm/error.hpp"

namespace stripehmm::python {
namespace {

using namespace std::literals;

// The bytes of a `bytes`, or of a `str` as `surrogateescape` has them.
class Text {
 public:
  Text(nb::handle text, std::size_t record) : owner_(nb::borrow(text)) {
    if (nb::try_cast(text, view_)) return;
    if (nb::isinstance<nb::str>(text)) {
      owner_ = nb::steal(PyUnicode_AsEncodedString(text.ptr(), "utf-8", "surrogateescape"));
      PyErr_Clear();
    }
    if (!owner_.is_valid() || !nb::isinstance<nb::bytes>(owner_)) {
      throw nb::type_error(fmt::format("sequence {} is not text", record).c_str());
    }
    view_ = view_of(nb::borrow<nb::bytes>(owner_));
  }

  operator std::string_view() const { return view_; }

 private:
  nb::object owner_;
  std::string_view view_;
};

bool is_control(unsigned char symbol) { return symbol < ' '; }

// Refuses what FASTA would read as something else: another record, a comment or a shorter name.
void append_record(std::string& text, std::string_view name, std::string_view description,
                   std::string_view residues) {
  if (name.empty() || std::ranges::any_of(name, [](char c) { return c == ' ' || is_control(c); })) {
    throw Error(fmt::format("sequence {:?}: a name must be one word", name));
  }
  for (const char symbol : ">#;\0"sv) {
    const std::size_t at = residues.find(symbol);
    if (at == std::string_view::npos) continue;
    throw Error(
        fmt::format("sequence {:?}, position {}: {:?} is no residue", name, at + 1, symbol));
  }
  ((text += '>') += name) += ' ';
  const auto start = std::ssize(text);
  text += description;
  std::replace_if(text.begin() + start, text.end(), is_control, ' ');
  ((text += '\n') += residues) += '\n';
}

}  // namespace

Source source_of_records(const nb::list& records, std::optional<nb::list> skipped) {
  constexpr std::size_t unnamed_header = 12;
  std::size_t index = 0, size = 0;
  for (const nb::handle record : records) {
    if (nb::isinstance<nb::str>(record)) size += nb::len(record) + unnamed_header;
  }
  std::string text;
  text.reserve(size);
  for (const nb::handle record : records) {
    try {
      if (nb::isinstance<nb::tuple>(record)) {
        const auto field = [&](int n) { return Text(nb::object(record[n]), index); };
        append_record(text, field(0), field(1), field(2));
      } else {
        append_record(text, std::to_string(index), {}, Text(record, index));
      }
    } catch (const Error& error) {
      if (!skipped) throw;
      skipped->append(to_str("skipped: "s + error.what()));
    }
    if (++index % 4096 == 0 && PyErr_CheckSignals() != 0) throw nb::python_error();
  }
  return Source::from_text(std::move(text), "sequences");
}

}  // namespace stripehmm::python
