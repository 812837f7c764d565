// Tells the titles and column names at the top of a text file, and any footer, from its data.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/inputs.hpp"
#include "read/text/lines.hpp"

namespace warptab::read {

struct Heading {
  /// Where the data starts, counted from 1.
  std::uint32_t data_line = 1;
  /// The lines that could name the columns, the likeliest first. The others hold units or groups.
  std::vector<std::vector<Cell>> names;
  /// Lines above the data that are neither comments nor names.
  std::vector<std::uint32_t> titles;
};

/// A line that could be a damaged row of data counts as data, so that it is reported and not lost.
/// `header` is the key of that name.
Heading find_heading(const SourceFile& file, Dialect dialect, std::optional<bool> header);

/// The first line of any text without numbers that ends the file, after an empty line. Otherwise one past the last.
/// Under rows of numbers alone, such as that on `data_line`, it may be prose with a few numbers, like a footnote.
std::uint32_t find_footer(const SourceFile& file, Dialect dialect, std::uint32_t data_line);

/// Whether the text is a dash alone, as printed tables put for no value.
bool is_dash(std::string_view text);

/// Whether text that is no number was probably meant as one, like 2.O or n/a.
bool resembles_number(std::string_view text);

}  // namespace warptab::read
