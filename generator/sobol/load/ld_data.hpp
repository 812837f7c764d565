// The headers of LDData's text files: one number to a line, above the rows.
#pragma once

#include <cstddef>
#include <span>

#include "read/text/text.hpp"

namespace warptab::sobol {

/// The number of leading rows that hold a single cell.
std::size_t single_rows(const read::TextTable& table);

/// The number on a header row, which must lie from 1 to `most`.
std::uint64_t header_value(const read::TextTable& table, std::size_t row, std::string_view what, std::uint64_t most);

/// Throws unless the first row gives base 2.
void require_base_2(const read::TextTable& table);

/// Throws unless the rows from `first` on are as many and as long as the header says.
void require_shape(const read::TextTable& table, std::size_t first, std::size_t rows, std::size_t columns);

/// Whether the file's first comment names this format.
bool is_format(const read::TextTable& table, std::string_view format);

/// The comment by which `sobol recover` marks its `dnet` files, and the number that follows it.
inline constexpr std::string_view recovered_mark = "# warptab recovered table, format ";
inline constexpr int recovered_format = 1;

/// Refuses a recovered table whose format is newer than this program's. Any other file passes.
void check_recovered_format(const SourceFile& file);

}  // namespace warptab::sobol
