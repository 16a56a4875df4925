// The parts of the module `stripehmm._core`, which stripehmm/_core.pyi declares.
#pragma once

#include <nanobind/nanobind.h>

namespace stripehmm::python {

void bind_profiles(nanobind::module_& core);
void bind_sequences(nanobind::module_& core);
void bind_score(nanobind::module_& core);
void bind_decode(nanobind::module_& core);
void bind_search(nanobind::module_& core);
void bind_train(nanobind::module_& core);
void bind_check(nanobind::module_& core);

}  // namespace stripehmm::python
