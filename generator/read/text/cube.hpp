// Colour tables in the .cube format, as Adobe's specification and DaVinci Resolve write it.
#pragma once

#include <array>
#include <cstddef>
#include <filesystem>
#include <string>
#include <vector>

#include "base/inputs.hpp"
#include "read/number.hpp"

namespace warptab::read {

struct Cube {
  struct Part {
    /// Knots along an axis; 0 if the file lacks this part.
    std::size_t size = 0;
    std::array<double, 3> low = {0, 0, 0};
    std::array<double, 3> high = {1, 1, 1};
    /// Red, green and blue of each row. In the lattice, the red input varies fastest.
    std::vector<Number> values;
  };

  /// The 1-D table. Where there is a lattice too, it is a shaper and comes first.
  Part curves;
  Part lattice;
  /// What the file says that does not bear on its numbers, for the user.
  std::vector<std::string> notes;
};

bool is_cube(const std::filesystem::path& path);

Cube read_cube(const SourceFile& file);

}  // namespace warptab::read
