// Tables in text files that hold nothing else.
#pragma once

#include <vector>

#include "sobol/load/load.hpp"

namespace warptab::sobol {

/// CSV, Joe and Kuo's layout, LDData's dnet, soboljk and sobol, and .col.
std::vector<Reading> read_text_file(const SourceFile& file, const manifest::SobolOptions& options);

}  // namespace warptab::sobol
