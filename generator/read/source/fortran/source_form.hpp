// Fortran's two source forms, reduced to one statement a line.
#pragma once

#include <string>

#include "base/inputs.hpp"

namespace warptab::read::code {

/// The name's ending tells. With any other ending, the file is in fixed form if that has room for all of its lines.
bool is_fixed_form(const SourceFile& file);

/// The text in lower case, with comments blanked and continued lines spliced. Every byte keeps its offset.
/// Of a preprocessor directive only the '#' is left, which may stand inside a continued statement.
std::string joined_statements(const SourceFile& file, bool fixed_form);

}  // namespace warptab::read::code
