// Text whose syntax allows two readings. Each function stops with the key that chooses between them.
#pragma once

#include "manifest/lut_options.hpp"
#include "read/text/text.hpp"

namespace warptab::lut {

/// Neighbouring cells that may be one number, cut at its decimal comma or between its thousands.
void refuse_split_numbers(const read::TextTable& table, const manifest::LutOptions& options);

/// Leaves out a first row that gives the table's size. Refuses one that could as well be data, and likewise a first row
/// 0, 1, 2, which may be the column numbers of pandas.
void settle_first_row(read::TextTable& table, const manifest::LutOptions& options);

/// A first row that may hold knots, though no label or empty corner says so.
void refuse_unmarked_knots(const read::TextTable& table);

}  // namespace warptab::lut
