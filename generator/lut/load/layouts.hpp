// Each way in which a file may arrange a table, turned into a grid.
#pragma once

#include <span>
#include <vector>

#include "lut/load/grid.hpp"
#include "read/dataset.hpp"
#include "read/text/text.hpp"

namespace warptab::lut {

using Datasets = std::vector<read::Dataset>;

/// Rows of text. Follows `layout`, or takes the one that the file's marks show.
SourceGrid grid_of_text(read::TextTable table, const manifest::LutOptions& options);

/// The same for rows that are known to be all data, as those of an array are.
SourceGrid grid_of_rows(read::TextTable table, const manifest::LutOptions& options);

/// The layouts columns and long.
SourceGrid grid_of_columns(const read::TextTable& table, const manifest::LutOptions& options);

/// The lines that `axes` and `blocks` name.
SourceGrid grid_of_blocks(const SourceFile& file, const manifest::LutOptions& options);

/// One array, or several that hold knots and then values.
SourceGrid grid_of_arrays(const Datasets& arrays, const manifest::LutOptions& options);

/// Arrays of values, each an output or several, without knots.
SourceGrid grid_of_bare_arrays(const Datasets& arrays, const manifest::LutOptions& options);

/// Arrays of values on these vectors of knots. Follows `transposed`.
SourceGrid grid_on_knots(std::span<const read::Dataset> knots, std::span<const read::Dataset> arrays,
                         const manifest::LutOptions& options);

SourceGrid grid_of_cube(const SourceFile& file, const manifest::LutOptions& options);

/// The rows of one matrix, or arrays of one size as columns side by side.
read::TextTable as_rows(const Datasets& arrays);

/// All numbers of the rows. The shape is that of the rows if they are equally long, and otherwise flat.
read::Dataset as_array(const read::TextTable& table);

/// The same, or each column that `outputs` names as an array of its own.
Datasets as_arrays(const read::TextTable& table, const manifest::LutOptions& options);

/// Gives the key `shape` to the last array, and to any other of its size.
void apply_shape(Datasets& arrays, const manifest::LutOptions& options);

}  // namespace warptab::lut
