// Tables in text files that hold nothing else.
#pragma once

#include <vector>

#include "read/array.hpp"
#include "sobol/load/load.hpp"

namespace warptab::sobol {

/// One of several files over which a table is spread, as an array that is named after the file.
read::Array read_text_array(const SourceFile& file, const SobolOptions& options);

/// CSV, Joe and Kuo's layout, LDData's dnet, soboljk and sobol, and .col.
std::vector<Reading> read_text_file(const SourceFile& file, const SobolOptions& options);

}  // namespace warptab::sobol
