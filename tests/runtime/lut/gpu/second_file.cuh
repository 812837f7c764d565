// Kernels of another source file, which must see the same tables.
#pragma once

#include <vector>

namespace warptab::testing {

/// What a kernel of that file gets from direct calls at x: of even_constant, of even_copies, and of uploaded.
std::vector<float> direct_calls_in_second_file(float x);

}  // namespace warptab::testing
