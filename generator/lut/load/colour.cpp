// A .cube file as a grid and its shapers.
#include "lut/load/layouts.hpp"
#include "read/text/cube.hpp"

namespace warptab::lut {

SourceGrid grid_of_cube(const SourceFile& file, const manifest::LutOptions& options) {
  refuse_keys({&options.inputs, &options.outputs, &options.domain, &options.endpoint}, "a .cube file");
  if (*options.layout != FileLayout::automatic) refuse_keys({&options.layout}, "a .cube file");
  read::Cube cube = read::read_cube(file);
  const read::Numbers curves = std::move(cube.curves.values);
  SourceGrid grid{.file = &file, .outputs = {"red", "green", "blue"}, .notes = cube.notes};
  for (std::size_t channel = 0; channel < 3; ++channel) {
    const auto axis = [&](const read::Cube::Part& part) {
      return even_axis(grid.outputs[channel], file, part.size, part.low[channel], part.high[channel], true);
    };
    if (cube.lattice.size > 0) grid.axes.push_back(axis(cube.lattice));
    if (cube.curves.size == 0) continue;
    const auto of_channel = [channel](std::size_t row) { return 3 * row + channel; };
    grid.shapers.push_back(
        {&file, {axis(cube.curves)}, {grid.outputs[channel]}, curves.gather(cube.curves.size, of_channel)});
  }
  // The file's red input varies fastest, and a grid's first axis slowest.
  const std::size_t size = cube.lattice.size;
  grid.values = read::permute(std::move(cube.lattice.values), {size, size, size, 3}, {2, 1, 0});
  return grid;
}

}  // namespace warptab::lut
