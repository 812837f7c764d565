// Fortran's two source forms, reduced to one statement a line.
#pragma once

#include <filesystem>
#include <string>

namespace warptab::read::code {

bool is_fixed_form(const std::filesystem::path& path);

/// The text in lower case, with comments blanked and continued lines spliced. Every byte keeps its offset.
std::string joined_statements(const std::string& text, bool fixed_form);

}  // namespace warptab::read::code
