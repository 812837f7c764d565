// Each way in which a file may arrange a table, turned into a grid.
#pragma once

#include <span>
#include <vector>

#include "lut/load/grid.hpp"
#include "read/array.hpp"
#include "read/text/text.hpp"

namespace warptab::lut {

/// Follows `layout`, or infers it.
SourceGrid grid_of_rows(read::TextTable table, const manifest::LutOptions& options);

/// The layouts columns and long.
SourceGrid grid_of_columns(const read::TextTable& table, const manifest::LutOptions& options);

/// The lines that `axes` and `blocks` name.
SourceGrid grid_of_blocks(const read::TextTable& table, const manifest::LutOptions& options);

/// One array, or several that hold knots and then values.
SourceGrid grid_of_arrays(std::span<const read::Array* const> arrays, const manifest::LutOptions& options);

SourceGrid grid_of_cube(const SourceFile& file, const manifest::LutOptions& options);

}  // namespace warptab::lut
