// What pandas, R and spreadsheets write beside the data.
#pragma once

#include "read/text/text.hpp"

namespace warptab::read {

/// Makes the table that of the clean file: without empty columns on its left, an unnamed first column that counts the
/// rows from 0 or 1, or column names that are just the numbers from 0.
void remove_writers_marks(TextTable& table, const TextOptions& options);

}  // namespace warptab::read
