// Fortran's two source forms, reduced to one statement a line.
#pragma once

#include <string>
#include <vector>

#include "base/inputs.hpp"

namespace warptab::read::code {

/// The name's ending tells. With any other ending, the file is in fixed form if that has room for all of its lines.
bool is_fixed_form(const SourceFile& file);

/// In fixed form with no card numbers, what stands past column 72 may be the rest of a number or an expression. The
/// file then compiles with any line length, but to different values. Gives the offsets of such text.
std::vector<std::size_t> cut_expressions(const std::string& text);

/// The text in lower case, with comments blanked and continued lines spliced. Every byte keeps its offset.
/// Of a preprocessor directive only the '#' is left, which may stand inside a continued statement.
std::string joined_statements(const std::string& text, bool fixed_form);

}  // namespace warptab::read::code
