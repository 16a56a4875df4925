#include <fmt/core.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/vector.h>

#include <limits>

#include "arrays.hpp"
#include "bindings.hpp"
#include "inputs.hpp"
#include "options.hpp"
#include "stripehmm/error.hpp"

namespace stripehmm::python {
namespace {

using namespace nb::literals;

// Reading a byte takes about as long as this many cells, and so does a row's own part of a matrix.
constexpr double cells_a_byte = 16;

// gzip counts as it is, which the slack in `Effort::brief` covers.
double bytes_of(const Source& source) {
  if (source.text()) return static_cast<double>(source.text()->size());
  std::error_code not_a_file;
  const auto size = static_cast<double>(std::filesystem::file_size(source.path(), not_a_file));
  return not_a_file ? std::numeric_limits<double>::infinity() : size;
}

void require_alphabet(const Sequences& sequences, Alphabet alphabet) {
  if (sequences.all->empty() || letter_count(sequences.alphabet) == letter_count(alphabet)) return;
  throw Error(fmt::format("the sequences were read as {}, but {} is expected",
                          name(sequences.alphabet), name(alphabet)));
}

Sequences read_all(std::vector<Input> inputs, const std::optional<std::string>& word) {
  std::optional<Alphabet> alphabet;
  if (word) alphabet = alphabet_of(*word);
  Effort effort{.cells = 0};
  for (const Input& input : inputs) effort.cells += input.effort(0).cells;
  return run_task(effort, [inputs = std::move(inputs), alphabet](Task& task) mutable {
    std::vector<Sequence> all;
    for (const Input& input : inputs) {
      SequenceReader reader = input.open(alphabet);
      while (std::optional<Sequence> sequence = reader.next()) {
        task.checkpoint();
        all.push_back(std::move(*sequence));
        alphabet = reader.alphabet();
      }
    }
    return Sequences(alphabet.value_or(Alphabet::amino), std::move(all));
  });
}

void bind_source(nb::module_& core) {
  nb::class_<Source>(core, "Source")
      // A worker has another current folder, and the library reads a bare "-" as standard input.
      .def_static("of_file",
                  [](const std::filesystem::path& path) { return Source(absolute(path)); })
      .def_static("of_text",
                  [](const nb::bytes& text, const std::string& name) {
                    return Source::from_text(std::string(view_of(text)), name);
                  })
      .def_static("of_records", &source_of_records, "records"_a, "skipped"_a.none())
      .def_prop_ro("path",
                   [](const Source& source) {
                     return source.text() ? std::nullopt
                                          : std::optional<std::filesystem::path>(source.path());
                   })
      .def("can_read_by_range", &can_read_by_range)
      .def("__getstate__",
           [](const Source& source) {
             return std::pair(to_bytes(source.path()), source.text()
                                                           ? std::optional(to_bytes(*source.text()))
                                                           : std::nullopt);
           })
      .def("__setstate__",
           [](Source& source, const std::pair<nb::bytes, std::optional<nb::bytes>>& state) {
             const std::string path(view_of(state.first));
             new (&source)
                 Source(state.second ? Source::from_text(std::string(view_of(*state.second)), path)
                                     : Source(path));
           });
}

void bind_encoded(nb::module_& core) {
  using Self = const Sequences&;
  const auto word = [](Self s) { return word_of(s.alphabet); };
  nb::class_<Sequences>(core, "Sequences", "Sequences that are encoded once, for many calls.")
      .def_prop_ro("alphabet", word)
      .def("__len__", [](Self s) { return s.all->size(); })
      .def("__getitem__",
           [](Self s, std::ptrdiff_t n) {
             const std::ptrdiff_t size = std::ssize(*s.all);
             if (n < -size || n >= size) throw nb::index_error("sequence index out of range");
             const Sequence& one = (*s.all)[n < 0 ? n + size : n];
             return nb::make_tuple(to_str(one.name), to_text(s.alphabet, one.residues));
           })
      .def("__iter__", [](nb::handle self) { return nb::steal(PySeqIter_New(self.ptr())); })
      .def("__sizeof__", [](Self s) { return s.bytes; })
      .def("__repr__",
           [](Self s) {
             return fmt::format("<Sequences: {}, {}>", s.all->size(), name(s.alphabet));
           })
      .def("__getstate__",
           [word](Self s) {
             std::string text;
             for (const Sequence& one : *s.all) {
               text += fmt::format(">{} {}\n{}\n", one.name, one.description,
                                   to_text(s.alphabet, one.residues));
             }
             return std::pair(word(s), to_bytes(text));
           })
      .def("__setstate__", [](Sequences& s, const std::pair<std::string, nb::bytes>& state) {
        const Alphabet alphabet = alphabet_of(state.first);
        const Source text = Source::from_text(std::string(view_of(state.second)));
        new (&s) Sequences(alphabet, read_sequences(text, alphabet, {.force_alphabet = true}));
      });
}

}  // namespace

Sequences::Sequences(Alphabet their_alphabet, std::vector<Sequence> sequences)
    : alphabet(their_alphabet),
      all(std::make_shared<const std::vector<Sequence>>(std::move(sequences))) {
  for (const Sequence& one : *all)
    bytes += sizeof one + one.residues.size() + one.description.size();
}

Effort effort_of(const Source& source) { return {bytes_of(source) * cells_a_byte}; }

Input::Input(std::variant<Source, Sequences> data, const nb::dict& given)
    : data_(std::move(data)), warnings_(std::make_shared<std::vector<std::string>>()) {
  Options options(given);
  bool skip_bad = false;
  std::pair<std::uint64_t, std::uint64_t> range;
  options.choose("dots", options_.dots, {"final_stop", "gap", "stop"});
  options.take("force_alphabet", options_.force_alphabet);
  options.take("skip_bad", skip_bad);
  if (options.take("range", range)) options_.range = {range.first, range.second};
  options.finish();
  if (!skip_bad) return;
  options_.on_bad_record = [warnings = warnings_](const std::string& message) {
    warnings->push_back("skipped: " + message);
  };
}

SequenceReader Input::open(std::optional<Alphabet> alphabet, std::size_t block_bytes) const {
  SequenceOptions options = options_;
  options.block_bytes = block_bytes;
  const auto* sequences = std::get_if<Sequences>(&data_);
  if (!sequences) return {std::get<Source>(data_), alphabet, std::move(options)};
  require_alphabet(*sequences, alphabet.value_or(sequences->alphabet));
  return {*sequences->all, alphabet.value_or(sequences->alphabet), block_bytes};
}

Database Input::database(Alphabet alphabet) const {
  const auto* sequences = std::get_if<Sequences>(&data_);
  if (!sequences) return SequenceFile{std::get<Source>(data_), options_};
  require_alphabet(*sequences, alphabet);
  return *sequences->all;
}

Effort Input::effort(std::size_t nodes) const {
  constexpr double rows_to_prepare = 256;
  const auto* sequences = std::get_if<Sequences>(&data_);
  const double bytes =
      sequences ? static_cast<double>(sequences->bytes) : bytes_of(std::get<Source>(data_));
  return {(bytes + rows_to_prepare) * (static_cast<double>(nodes) + cells_a_byte)};
}

void bind_sequences(nb::module_& core) {
  bind_source(core);
  bind_encoded(core);
  nb::class_<Input>(core, "Input")
      .def(nb::init<Source, const nb::dict&>())
      .def(nb::init<Sequences, const nb::dict&>())
      .def("warnings", [](const Input& input) {
        nb::list messages;
        for (const std::string& message : input.warnings()) messages.append(to_str(message));
        return messages;
      });
  core.def("read_sequences", &read_all, "inputs"_a, "alphabet"_a.none());
}

}  // namespace stripehmm::python
