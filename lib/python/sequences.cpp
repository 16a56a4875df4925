#include <fmt/core.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include <tuple>

#include "arrays.hpp"
#include "bindings.hpp"
#include "inputs.hpp"
#include "options.hpp"
#include "stripehmm/error.hpp"

namespace stripehmm::python {
namespace {

using namespace nb::literals;
using namespace std::literals;

void require_alphabet(const Sequences& sequences, Alphabet alphabet) {
  if (letter_count(sequences.alphabet) == letter_count(alphabet)) return;
  throw Error(fmt::format("the sequences were read as {}, but {} is expected",
                          name(sequences.alphabet), name(alphabet)));
}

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
  std::ranges::replace_copy_if(description, std::back_inserter(text), is_control, ' ');
  ((text += '\n') += residues) += '\n';
}

Sequences read_all(std::vector<Input> inputs, const std::optional<std::string>& word) {
  std::optional<Alphabet> alphabet;
  if (word) alphabet = static_cast<Alphabet>(index_of("alphabet", *word, alphabet_words));
  return run_task([inputs = std::move(inputs), alphabet](Task& task) mutable {
    auto all = std::make_shared<std::vector<Sequence>>();
    for (const Input& input : inputs) {
      SequenceReader reader = input.open(alphabet);
      while (std::optional<Sequence> sequence = reader.next()) {
        task.checkpoint();
        all->push_back(std::move(*sequence));
        alphabet = reader.alphabet();
      }
    }
    return Sequences{alphabet.value_or(Alphabet::amino), std::move(all)};
  });
}

void bind_source(nb::module_& core) {
  nb::class_<Source>(core, "Source")
      .def_static("of_file", [](const std::filesystem::path& path) { return Source(path); })
      .def_static("of_text",
                  [](const nb::bytes& text, const std::string& name) {
                    return Source::from_text(std::string(view_of(text)), name);
                  })
      .def_static("of_records", &source_of_records)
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
             const Sequence& one = s.all->at(n < 0 ? n + std::ssize(*s.all) : n);
             return nb::make_tuple(to_str(one.name), to_text(s.alphabet, one.residues));
           })
      .def("__iter__", [](nb::handle self) { return nb::steal(PySeqIter_New(self.ptr())); })
      .def("__sizeof__",
           [](Self s) {
             std::size_t size = s.all->size() * sizeof(Sequence);
             for (const Sequence& one : *s.all)
               size += one.residues.size() + one.description.size();
             return size;
           })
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
        const auto alphabet =
            static_cast<Alphabet>(index_of("alphabet", state.first, alphabet_words));
        const Source text = Source::from_text(std::string(view_of(state.second)));
        new (&s) Sequences{alphabet, std::make_shared<const std::vector<Sequence>>(
                                         read_sequences(text, alphabet, {.force_alphabet = true}))};
      });
}

}  // namespace

Source source_of_records(const nb::list& records) {
  constexpr std::size_t unnamed_header = 12;
  std::size_t index = 0, size = 0;
  for (const nb::handle record : records) {
    if (nb::isinstance<nb::str>(record)) size += nb::len(record) + unnamed_header;
  }
  std::string text;
  text.reserve(size);
  for (const nb::handle record : records) {
    std::string_view residues;
    std::tuple<std::string_view, std::string_view, std::string_view> named;
    if (nb::try_cast(record, residues)) {
      append_record(text, std::to_string(index), {}, residues);
    } else if (nb::try_cast(record, named)) {
      append_record(text, std::get<0>(named), std::get<1>(named), std::get<2>(named));
    } else {
      throw nb::type_error(fmt::format("sequence {} is not text", index).c_str());
    }
    if (++index % 4096 == 0 && PyErr_CheckSignals() != 0) throw nb::python_error();
  }
  return Source::from_text(std::move(text), "sequences");
}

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
