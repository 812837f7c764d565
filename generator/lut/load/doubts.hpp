// Files that read as columns, but show signs of meaning something else. Each is refused, with the key that chooses.
#pragma once

#include <span>

#include "manifest/lut_options.hpp"
#include "read/text/text.hpp"

namespace warptab::lut {

/// Whether three or more cells lie a constant step apart.
bool evenly_spaced(std::span<const read::Number> cells);

/// Whether the cells are finite numbers that rise or fall throughout.
bool could_be_knots(std::span<const read::Number> cells);

/// Neighbouring cells that may be one number, cut at its decimal comma or between its thousands.
void refuse_split_numbers(const read::TextTable& table, const manifest::LutOptions& options);

/// A first row that may give the table's size, or number its columns.
void refuse_numbers_as_heading(const read::TextTable& table);

/// A first row that may hold knots. Programs that save only numbers leave no label to say so.
void refuse_unmarked_top_row(const read::TextTable& table);

}  // namespace warptab::lut
