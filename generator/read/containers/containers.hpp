// Files that hold named arrays: .npy and .npz, HDF5 and NetCDF, .mat, JSON, and the text that Octave saves.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "base/inputs.hpp"
#include "base/key_value.hpp"
#include "read/dataset.hpp"

namespace warptab::read {

/// By the name's ending. Octave saves text under any name, so this also looks at the start of a regular file.
bool is_container(const std::filesystem::path& path);

/// The arrays that `symbols` names, in that order. Without symbols, it gives all arrays of the file, of which some may
/// have a problem. A single number is no array.
std::vector<Dataset> read_container(const KeyValue& source, std::span<const KeyValue> symbols, Inputs& inputs);

/// "a[3], b[2][3]", cut short if there are many.
std::string list_datasets(std::span<const Dataset> datasets);

}  // namespace warptab::read
