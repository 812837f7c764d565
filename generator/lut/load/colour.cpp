// A .cube file as a grid and its shapers.
#include <algorithm>

#include "lut/load/layouts.hpp"
#include "read/text/cube.hpp"

namespace warptab::lut {

SourceGrid grid_of_cube(const SourceFile& file, const manifest::LutOptions& options) {
  refuse_keys({&options.inputs, &options.outputs, &options.domain, &options.endpoint}, "a .cube file");
  if (*options.layout != FileLayout::automatic) refuse_keys({&options.layout}, "a .cube file");
  const read::Cube cube = read::read_cube(file);
  SourceGrid grid{.file = &file, .outputs = {"red", "green", "blue"}, .notes = cube.notes};
  for (std::size_t channel = 0; channel < 3; ++channel) {
    const auto axis = [&](const read::Cube::Part& part) {
      return even_axis(grid.outputs[channel], file, part.size, part.low[channel], part.high[channel], true);
    };
    if (cube.lattice.size > 0) grid.axes.push_back(axis(cube.lattice));
    if (cube.curves.size == 0) continue;
    SourceGrid& shaper = grid.shapers.emplace_back(SourceGrid{&file, {axis(cube.curves)}, {grid.outputs[channel]}});
    for (std::size_t row = 0; row < cube.curves.size; ++row)
      shaper.values.push_back(cube.curves.values[3 * row + channel]);
  }
  // The file's red input varies fastest, and a grid's first axis slowest.
  const std::size_t size = cube.lattice.size;
  grid.values.resize(cube.lattice.values.size());
  for (std::size_t green = 0; green < size; ++green) {
    for (std::size_t red = 0; red < size; ++red) {
      for (std::size_t blue = 0; blue < size; ++blue) {
        std::copy_n(&cube.lattice.values[3 * ((blue * size + green) * size + red)], 3,
                    &grid.values[3 * ((red * size + green) * size + blue)]);
      }
    }
  }
  return grid;
}

}  // namespace warptab::lut
