// The key `run`: takes arrays from the user's own compiler or Python. No other code in warptab runs a user's code.
#pragma once

#include <vector>

#include "base/inputs.hpp"
#include "read/array.hpp"
#include "read/options.hpp"

namespace warptab::read {

/// Builds and runs the file, executes `options.setup`, and gives the arrays of `options.symbols` as they then stand.
/// The headers, modules and data files that it reads are added to `inputs`.
std::vector<Array> run_source(const SourceFile& file, SourceLanguage language, Inputs& inputs,
                              const SourceOptions& options);

}  // namespace warptab::read
