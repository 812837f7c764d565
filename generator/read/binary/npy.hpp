// NumPy's .npy files, in versions 1 to 3 of the format.
#pragma once

#include <string_view>

#include "base/inputs.hpp"
#include "read/dataset.hpp"

namespace warptab::read {

/// `bytes` lie in `file`, and are decoded only when a number is asked for. Reads booleans, integers and floats of up to
/// 64 bits, in either byte order and in C or Fortran order.
Dataset read_npy(const SourceFile& file, std::string_view bytes);

}  // namespace warptab::read
