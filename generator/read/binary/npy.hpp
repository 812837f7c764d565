// NumPy's .npy files, in versions 1 to 3 of the format.
#pragma once

#include <filesystem>

#include "base/inputs.hpp"
#include "read/array.hpp"

namespace warptab::read {

bool is_npy(const std::filesystem::path& path);

/// `file` comes from Inputs::binary. Reads booleans, integers and floats of up to 64 bits, in either byte order and
/// in C or Fortran order. The header is checked against the file's size before anything is allocated.
Array read_npy(const SourceFile& file);

}  // namespace warptab::read
