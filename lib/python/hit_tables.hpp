#pragma once

#include <nanobind/nanobind.h>

#include <span>

#include "stripehmm/report.hpp"

namespace stripehmm::python {

/// The tables `queries`, `hits` and `domains`. Columns that `--tsv` has keep their names.
nanobind::dict hit_tables(std::span<const QueryResult> results, Job job, bool alignments);

}  // namespace stripehmm::python
