// Tables in files that hold nothing else: text and binary.
#pragma once

#include <vector>

#include "sobol/reading.hpp"

namespace warptab::sobol {

/// CSV, Joe and Kuo's layout, LDData's dnet, soboljk and sobol, and .col.
std::vector<Reading> read_text_file(const SourceFile& file, const manifest::Settings& settings);

/// Words of 32 or 64 bits in either byte order. `symbol` chooses among le32, le64, be32 and be64.
std::vector<Reading> read_raw_file(const SourceFile& file, const manifest::Settings& settings);

}  // namespace warptab::sobol
