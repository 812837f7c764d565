// Grids with a row for each point, in any order.
#pragma once

#include <cstddef>
#include <span>

#include "lut/load/grid.hpp"
#include "read/text/text.hpp"

namespace warptab::lut {

/// How many of the leading columns are inputs. A grid that lacks a few rows counts as a grid, to be reported.
/// `long_form` rules out that repeats are jumps.
std::size_t count_inputs(const read::TextTable& table, std::span<const std::size_t> columns, bool long_form);

/// Whether two or more leading columns have as many combinations as the table has rows.
bool completes_grid(const read::TextTable& table, std::span<const std::size_t> columns);

/// Gives the grid its axes, and sorts its values, which come row by row. Fails at a repeated point. A point that has no
/// row is NaN with `holes`, and otherwise an error.
void fill_long_form(SourceGrid& grid, const read::TextTable& table, std::span<const std::size_t> inputs, bool holes);

}  // namespace warptab::lut
