// A dimension whose words lie in given ranges, where floats or few digits hide their low bits.
#pragma once

#include "sobol/recover/dimension.hpp"

namespace warptab::sobol {

/// Any one such dimension. The search is bounded, and the same on every run.
std::optional<Dimension> search_dimension(const Observations& observed, std::uint64_t first_index);

}  // namespace warptab::sobol
