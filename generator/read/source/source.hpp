// Arrays in source code. The code is only read, unless the key `run` is set.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/inputs.hpp"
#include "read/array.hpp"
#include "read/options.hpp"

namespace warptab::read {

/// Whether the key `language`, or else the name's ending, says C, C++, CUDA, a shader, Fortran, MATLAB or Python.
/// Refuses the ending of a language that warptab does not read.
bool is_source_code(const KeyValue& source, const SourceOptions& options);

/// Every numeric array that the file gives values to, in order. Files that it includes are read through `inputs`.
std::vector<Array> read_source(const SourceFile& file, Inputs& inputs, const SourceOptions& options);

/// The array that `symbol` names, with or without its namespaces. Throws the array's problem if it has one, and
/// lists the arrays if there is no such array.
const Array& find_array(std::span<const Array> arrays, std::string_view symbol, Location asked);

/// "dirs[8][32]"
std::string describe(const Array& array);

}  // namespace warptab::read
