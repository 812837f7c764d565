// Arrays in source code. The code is read, never run.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/inputs.hpp"
#include "read/array.hpp"
#include "read/options.hpp"

namespace warptab::read {

/// Whether the name's ending is that of C, C++, CUDA, GLSL, Fortran, MATLAB or Python.
bool is_source_code(const std::filesystem::path& path);

/// Every numeric array that the file gives values to, in order. Files that it includes are read through `inputs`.
std::vector<Array> read_source(const SourceFile& file, Inputs& inputs);

/// The array that `symbol` names, with or without its namespaces. Throws the array's problem if it has one, and
/// lists the arrays if there is no such array.
const Array& find_array(std::span<const Array> arrays, std::string_view symbol, Location asked);

/// Adds a note if code that the reader cannot see is given the array, unless `expect` checks the table.
void note_hand_over(const Array& array, bool has_expected_output, std::vector<std::string>& notes);

/// "dirs[8][32]"
std::string describe(const Array& array);

}  // namespace warptab::read
