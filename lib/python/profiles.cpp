#include <fmt/core.h>
#include <nanobind/stl/filesystem.h>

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

// A conversion may calibrate, and a pipe may block, so neither of these is brief.
nb::str to_text_as(const Profile& profile, const Word& format) {
  const Effort effort = format ? Effort{} : Effort{.cells = 0};
  return to_str(run_task(effort, [=](Task&) { return text_of(profile, format); }));
}

void write(const Profile& profile, const std::filesystem::path& path, const Word& format) {
  run_task({}, [=](Task& task) {
    OutputFile file(path);
    file.write(text_of(profile, format));
    task.checkpoint();
    file.commit();
    return true;
  });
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

nb::bytes state_of(const Profile& profile) { return to_bytes(serialise(profile)); }
Profile of_state(const nb::bytes& state) { return deserialise_profile(view_of(state)); }

void bind_profile(nb::module_& core) {
  using Self = const Profile&;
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
      .def("to_text", &to_text_as, "format"_a = nb::none())
      .def("write", &write, "path"_a, "format"_a = nb::none())
      .def("__len__", &Profile::length)
      .def(
          "__eq__", [](Self a, Self b) { return a == b; }, nb::is_operator())
      .def("__hash__", [](Self p) { return std::hash<std::string>{}(p.name) + p.length(); })
      .def("__repr__",
           [](Self p) {
             return to_str(
                 fmt::format("<Profile {}: {} nodes, {}>", p.name, p.length(), name(p.alphabet)));
           })
      .def("__getstate__", &state_of)
      .def("__setstate__",
           [](Profile& p, const nb::bytes& state) { new (&p) Profile(of_state(state)); });
}

// The profiles that have from `low` to under `high` of all the nodes before them.
Library share_of(Library library, double low, double high) {
  const auto total = static_cast<double>(library.nodes());
  double nodes = 0;
  std::size_t first = 0, end = 0;
  for (const Profile& profile : library.profiles) {
    first += nodes / total < low ? 1 : 0;
    end += nodes / total < std::max(low, high) ? 1 : 0;
    nodes += static_cast<double>(profile.length());
  }
  library.profiles = library.profiles.subspan(first, end - first);
  library.prepared = nullptr;
  return library;
}

// nanobind's own conversion of a list is noexcept, and would abort when memory runs out.
template <class Convert>
Library library_of(const nb::list& items, Convert convert) {
  if (items.empty()) throw Error("there are no profiles");
  std::vector<Profile> profiles;
  profiles.reserve(items.size());
  for (const nb::handle item : items) profiles.push_back(convert(item));
  return Library(std::move(profiles));
}

template <class Convert>
nb::list list_of(const Library& library, Convert convert) {
  nb::list items;
  for (const Profile& profile : library.profiles) items.append(convert(profile));
  return items;
}

Library read_library(const Source& source, const nb::dict& given) {
  Options options(given);
  std::size_t threads = 1;
  options.take_threads(threads);
  const Effort effort = effort_of(source);
  return run_task(effort,
                  [=](Task&) { return Library(read_profiles(source, effort.threads(threads))); });
}

void bind_library(nb::module_& core) {
  using Self = const Library&;
  nb::class_<Library>(core, "Library")
      .def("__init__",
           [](Library* l, const nb::list& profiles) {
             new (l) Library(library_of(
                 profiles, [](nb::handle each) { return nb::cast<const Profile&>(each); }));
           })
      .def_static("read", &read_library)
      .def_prop_ro("alphabet", [](Self l) { return word_of(l.alphabet()); })
      .def("profiles", [](Self l) { return list_of(l, [](const Profile& p) { return p; }); })
      .def("share", &share_of)
      .def("__len__", [](Self l) { return l.profiles.size(); })
      .def("__getstate__", [](Self l) { return list_of(l, state_of); })
      .def("__setstate__", [](Library* l, const nb::list& states) {
        new (l) Library(library_of(
            states, [](nb::handle each) { return of_state(nb::cast<nb::bytes>(each)); }));
      });
}

}  // namespace

void bind_profiles(nb::module_& core) {
  bind_profile(core);
  bind_library(core);
  core.def("first_alphabet", [](const Source& profiles) {
    return word_of(ProfileReader(profiles).next().value().alphabet);
  });
}

}  // namespace stripehmm::python
