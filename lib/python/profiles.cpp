#include <fmt/core.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/vector.h>

#include "arrays.hpp"
#include "bindings.hpp"
#include "inputs.hpp"
#include "options.hpp"
#include "stripehmm/calibrate.hpp"
#include "stripehmm/error.hpp"
#include "stripehmm/output_file.hpp"
#include "stripehmm/profile_reader.hpp"
#include "stripehmm/serialise.hpp"
#include "stripehmm/train.hpp"

namespace stripehmm::python {
namespace {

using namespace nb::literals;
using Word = std::optional<std::string>;

std::string text_of(const Profile& profile, const Word& word) {
  if (!word) return format_profile(profile, format_of(profile));
  const auto format = static_cast<ProfileFormat>(index_of("format", *word, format_words));
  Profile converted = convert(profile, format);
  if (format == ProfileFormat::hmmer3 && !converted.calibration) {
    converted.calibration = calibrate(converted);
  }
  return format_profile(converted, format);
}

void write(const Profile& profile, const std::filesystem::path& path, const Word& format) {
  OutputFile file(path);
  file.write(text_of(profile, format));
  file.commit();
}

nb::object match_of(const Profile& profile) {
  const auto values = profile.match.values().subspan(profile.match.columns());
  return to_column(values).attr("reshape")(profile.length(), -1);
}

nb::dict transitions_of(const Profile& profile) {
  const std::vector<Transitions> all = ordinary_transitions(profile);
  Table table(all);
  table.add("mm", &Transitions::mm);
  table.add("mi", &Transitions::mi);
  table.add("md", &Transitions::md);
  table.add("im", &Transitions::im);
  table.add("ii", &Transitions::ii);
  table.add("dm", &Transitions::dm);
  table.add("dd", &Transitions::dd);
  return table.columns();
}

nb::dict cutoffs_of(const Profile& profile) {
  nb::dict cutoffs;
  const auto put = [&](const char* kind, const std::optional<Cutoff>& cutoff) {
    if (cutoff) cutoffs[kind] = nb::make_tuple(cutoff->sequence, cutoff->domain);
  };
  put("gathering", profile.annotation.gathering);
  put("trusted", profile.annotation.trusted);
  put("noise", profile.annotation.noise);
  return cutoffs;
}

void bind_profile(nb::module_& core) {
  using Self = const Profile&;
  const nb::call_guard<nb::gil_scoped_release> without_gil;
  nb::class_<Profile>(core, "Profile", "A profile HMM as its file gives it. It never changes.")
      .def_prop_ro("name", [](Self p) { return to_str(p.name); })
      .def_prop_ro("accession", [](Self p) { return to_str(p.annotation.accession); })
      .def_prop_ro("description", [](Self p) { return to_str(p.annotation.description); })
      .def_prop_ro("alphabet", [](Self p) { return word_of(p.alphabet); })
      .def_prop_ro("letters",
                   [](Self p) { return symbols(p.alphabet).substr(0, letter_count(p.alphabet)); })
      .def_prop_ro("consensus", &derive_consensus)
      .def_prop_ro("match", &match_of)
      .def_prop_ro("transitions", &transitions_of)
      .def_prop_ro("cutoffs", &cutoffs_of)
      .def(
          "to_text", [](Self p, const Word& format) { return to_str(text_of(p, format)); },
          "format"_a = nb::none())
      .def("write", &write, "path"_a, "format"_a = nb::none(), without_gil)
      .def("__len__", &Profile::length)
      .def(
          "__eq__", [](Self a, Self b) { return a == b; }, nb::is_operator())
      .def("__hash__", [](Self p) { return std::hash<std::string>{}(p.name) + p.length(); })
      .def("__repr__",
           [](Self p) {
             return to_str(
                 fmt::format("<Profile {}: {} nodes, {}>", p.name, p.length(), name(p.alphabet)));
           })
      .def("__getstate__", [](Self p) { return to_bytes(serialise(p)); })
      .def("__setstate__", [](Profile& p, const nb::bytes& state) {
        new (&p) Profile(deserialise_profile(view_of(state)));
      });
}

// The profiles that have from `low` to under `high` of all the nodes before them.
Library share_of(Library library, double low, double high) {
  double total = 0, nodes = 0;
  std::size_t first = 0, end = 0;
  for (const Profile& profile : library.profiles) total += static_cast<double>(profile.length());
  for (const Profile& profile : library.profiles) {
    first += nodes / total < low ? 1 : 0;
    end += nodes / total < std::max(low, high) ? 1 : 0;
    nodes += static_cast<double>(profile.length());
  }
  library.profiles = library.profiles.subspan(first, end - first);
  return library;
}

void bind_library(nb::module_& core) {
  using Self = const Library&;
  const auto make = [](Library* library, std::vector<Profile> profiles) {
    if (profiles.empty()) throw Error("there are no profiles");
    new (library) Library(std::move(profiles));
  };
  const auto copy = [](Self l) { return std::vector(l.profiles.begin(), l.profiles.end()); };
  nb::class_<Library>(core, "Library")
      .def("__init__", make)
      .def_static("read",
                  [](const Source& source, const nb::dict& given) {
                    Options options(given);
                    std::size_t threads = 1;
                    options.take_threads(threads);
                    return run_task([=](Task&) { return Library(read_profiles(source, threads)); });
                  })
      .def_prop_ro("alphabet", [](Self l) { return word_of(l.alphabet()); })
      .def("profiles", copy)
      .def("share", &share_of)
      .def("__len__", [](Self l) { return l.profiles.size(); })
      .def("__getstate__", copy)
      .def("__setstate__", make);
}

}  // namespace

void bind_profiles(nb::module_& core) {
  bind_profile(core);
  bind_library(core);
}

}  // namespace stripehmm::python
