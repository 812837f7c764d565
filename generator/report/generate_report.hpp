// What `warptab generate` says about each table.
#pragma once

#include <cstddef>
#include <string>

#include "plan/project.hpp"

namespace warptab::report {

/// One line, such as "paths: 4 dimensions, 512 bytes, constexpr", and under it each inference that decided the table's
/// results. `verbose` adds the layout with its reason, and the notes that only confirm.
std::string table_report(const plan::Project& project, std::size_t table, const plan::Choice& choice, bool verbose);

}  // namespace warptab::report
