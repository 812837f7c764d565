// Tells the titles at the top of a text file, and any footer, from its data.
#pragma once

#include <cstdint>
#include <vector>

#include "base/inputs.hpp"
#include "read/options.hpp"
#include "read/text/lines.hpp"

namespace warptab::read {

struct Heading {
  /// Where the data starts, counted from 1.
  std::uint32_t data_line = 1;
  /// The header rows, that with the column names first. The others hold units or the names of groups.
  std::vector<Cells> headers;
  /// Lines above the data that are neither comments nor header rows.
  std::vector<std::uint32_t> titles;
};

/// A line that could be a damaged row counts as data, so that it is reported and not lost.
Heading find_heading(const SourceFile& file, Dialect dialect, const TextOptions& options);

/// The first line of the text that ends the file, after an empty line or from a line END on. Otherwise one past the
/// last.
std::uint32_t find_footer(const SourceFile& file, Dialect dialect, std::uint32_t data_line);

}  // namespace warptab::read
