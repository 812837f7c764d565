// A user's real queries, for trials.
#pragma once

#include <cstddef>
#include <vector>

#include "plan/project.hpp"

namespace warptab::plan {

/// The file's queries row by row, each with its member first if the table is a family.
std::vector<double> trial_queries(const Project& project, std::size_t table, const SourceFile& file);

}  // namespace warptab::plan
