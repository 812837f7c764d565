// What `warptab generate` says about each table.
#pragma once

#include <cstddef>
#include <string>

#include "plan/project.hpp"

namespace warptab::report {

/// One line, such as "paths: 4 dimensions, 512 bytes, constexpr".
std::string table_line(const plan::Project& project, std::size_t table, const plan::Choice& choice);

/// Indented lines to follow it: the layout and why it was chosen, and what was inferred from the table's files.
std::string table_reasons(const plan::Project& project, std::size_t table, const plan::Choice& choice);

}  // namespace warptab::report
