// The files that a table's keys name, each as a grid.
#pragma once

#include <vector>

#include "lut/load/grid.hpp"

namespace warptab::lut {

/// One grid for each member of a family, or just one.
std::vector<SourceGrid> read_grids(const manifest::LutOptions& options, Inputs& inputs);

}  // namespace warptab::lut
