// The formats that a Python library reads for us, through templates/containers.py.
#pragma once

#include <filesystem>
#include <span>
#include <vector>

#include "base/key_value.hpp"
#include "read/dataset.hpp"

namespace warptab::read {

/// Lists all arrays of a .npz, .mat, HDF5 or NetCDF file. If there are `symbols`, only those arrays get their values.
std::vector<Dataset> read_arrays_with_python(const KeyValue& source, std::span<const KeyValue> symbols, Inputs& inputs);

bool is_workbook(const std::filesystem::path& path);

/// A sheet of an .xlsx file as text for read_text, with a line for each row. Errors in it name the sheet and the cell.
/// Without a symbol, just one visible sheet may hold numbers.
const SourceFile& read_sheet(const KeyValue& source, std::span<const KeyValue> symbols, Inputs& inputs);

}  // namespace warptab::read
