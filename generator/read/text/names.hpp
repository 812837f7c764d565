// The names of a text file's columns.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "read/text/lines.hpp"

namespace warptab::read {

inline constexpr std::size_t most_header_rows = 3;

/// The header rows of data that is `width` cells wide, that with the names first. They are the last of `lines_above`,
/// or failing that the comments just above the data.
std::vector<Cells> find_headers(const SourceFile& file, std::span<const std::uint32_t> lines_above,
                                std::uint32_t data_line, Dialect dialect, std::size_t width);

/// Without doubled quotes and line breaks.
std::string name_in(const Cell& cell);

/// The one column that has this name: as written, or else apart from case, units and letters beyond ASCII.
std::optional<std::size_t> find_name(std::span<const Cells> headers, std::string_view name);

}  // namespace warptab::read
