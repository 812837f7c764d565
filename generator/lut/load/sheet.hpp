// The columns of rows of cells.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "lut/load/grid.hpp"
#include "manifest/lut_options.hpp"
#include "read/text/text.hpp"

namespace warptab::lut {

using Columns = std::vector<std::size_t>;

Columns column_range(std::size_t begin, std::size_t end);

/// Its name, or "column 3".
std::string column_name(const read::TextTable& table, std::size_t column);

/// The columns that `inputs` or `outputs` names. Numbers count the columns of the file, any index included.
Columns named_columns(const read::TextTable& table, const manifest::ListOption<KeyValue>& key);

enum class Content { nothing, text, numbers };

/// What each column mostly holds. A few bad cells leave it a column of numbers, so that they are reported.
std::vector<Content> column_contents(const read::TextTable& table);

/// Whether the cells are all written as integers.
bool all_integers(std::span<const read::Number> cells);

/// The numbers in these columns, row by row. With `holes` an empty cell is NaN, which is how pandas writes it.
std::vector<read::Number> numbers_in(const read::TextTable& table, std::span<const std::size_t> columns,
                                     bool holes = false);

/// A column as knots, which must be finite.
SourceAxis axis_of(const read::TextTable& table, std::size_t column);

/// Fails at a row whose cells cannot be trusted to stand in their columns.
void require_aligned_rows(
    const read::TextTable& table,
    std::string_view remedy =
        "correct the row; or, if the file holds more than one table, choose its lines with lines, "
        "or with axes and blocks");

/// Fails at a row that is longer or shorter than most.
void require_equal_rows(const read::TextTable& table);

/// Drops names that are fewer than the columns, since one of them could select the wrong column.
void drop_unfitting_names(read::TextTable& table);

/// Whether the file may be one column with decimal commas, which a spreadsheet saves with no separator: under a single
/// name, 0,5 is a half.
bool may_be_one_column(const read::TextTable& table);

/// In a single column an empty cell is an empty line, and the rows after it move up. Notes the first such line.
void note_gap(const read::TextTable& table, std::vector<std::string>& notes);

}  // namespace warptab::lut
