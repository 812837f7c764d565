// The text that Octave's `save` writes: each variable under comments that give its name, type and size.
#pragma once

#include <string_view>
#include <vector>

#include "read/dataset.hpp"

namespace warptab::read {

/// Whether the start of a file has Octave's marks.
bool is_octave_text(std::string_view start);

/// The real matrices and ranges.
std::vector<Dataset> read_octave_text(const SourceFile& file);

}  // namespace warptab::read
