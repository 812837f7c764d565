// What a kernel is told about a table at compile time, as C++ text. It never holds the table's numbers.
#pragma once

#include <string>
#include <warptab/detail/distribution/quantile.hpp>
#include <warptab/detail/sobol/stream.hpp>

#include "gpu/program.hpp"
#include "plan/lut_plan.hpp"

namespace warptab::python::gpu {

/// The C++ type of an array's elements.
std::string type_text(detail::scalar type);

/// Defines the type `points`, which has the layout of a sobol_view.
std::string points_text(const detail::convention& rules, int columns, scramble kind);

/// Defines the type `law`, and the array `embedded_data` that it reads.
std::string law_text(const detail::quantile::shape& shape, std::size_t bytes);

/// Defines `table<Form>` for each of the forms in the namespace `forms`, and includes its kernels. The plan
/// must embed no data.
Source table_source(const lut::Table& table, const plan::LutPlan& plan);

}  // namespace warptab::python::gpu
