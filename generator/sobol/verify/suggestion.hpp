// What to change when a table does not give the old program's output.
#pragma once

#include <span>
#include <string>

#include "sobol/load/load.hpp"
#include "sobol/verify/stream.hpp"

namespace warptab::sobol {

/// A sentence that names the keys under which every point would match. It tries other conventions, other readings of
/// the source, the built-in tables, and the libraries' streams from small seeds.
std::string suggestion(std::span<const Reading> readings, const Stream& stream, const SobolOptions& options,
                       Inputs& inputs);

}  // namespace warptab::sobol
