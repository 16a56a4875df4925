#include <array>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

#include "arrays.hpp"
#include "bindings.hpp"
#include "stripehmm/error.hpp"
#include "stripehmm/isa.hpp"
#include "task.hpp"

namespace stripehmm::python {
namespace {

// The library's messages name the command's options.
std::string with_keywords(std::string message) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 3> spellings{{
      {"--dots gap or --dots stop", R"(dots="gap" or dots="stop")"},
      {"(--skip-bad ", "(skip_bad=True "},
      {"; --force-alphabet ", "; force_alphabet=True "},
  }};
  for (const auto& [option, keyword] : spellings) {
    const std::size_t at = message.rfind(option);
    if (at != std::string::npos) message.replace(at, option.size(), keyword);
  }
  return message;
}

void bind_error(nb::module_& core) {
  PyObject* const type = PyErr_NewExceptionWithDoc(
      "stripehmm.Error", "Bad input. The message says what was wrong, and where.", PyExc_ValueError,
      nullptr);
  if (!type) throw nb::python_error();
  core.attr("Error") = nb::handle(type);
  nb::register_exception_translator(
      [](const std::exception_ptr& thrown, void* raised) {
        try {
          std::rethrow_exception(thrown);
        } catch (const Error& error) {
          PyErr_SetObject(static_cast<PyObject*>(raised),
                          to_str(with_keywords(error.what())).ptr());
        } catch (const std::system_error& error) {
          if (error.code() != std::errc::resource_unavailable_try_again) throw;
          PyErr_SetString(PyExc_MemoryError,
                          "cannot start a thread: the limit on memory or on threads is reached");
        }
      },
      type);
}

}  // namespace
}  // namespace stripehmm::python

NB_MODULE(_core, core) {
  using namespace stripehmm::python;
  // Dask and daemon threads may still hold objects when the interpreter ends.
  nb::set_leak_warnings(false);
  prepare_to_throw();
  core.attr("__version__") = STRIPEHMM_VERSION;
  core.def(
      "supported_isas",
      [] {
        nb::list names;
        for (const auto isa : stripehmm::supported_isas()) names.append(to_str(name(isa)));
        return names;
      },
      "The instruction sets that this machine can run, narrowest first.");
  bind_error(core);
  bind_profiles(core);
  bind_sequences(core);
  bind_score(core);
  bind_decode(core);
  bind_search(core);
  bind_train(core);
  bind_check(core);
}
