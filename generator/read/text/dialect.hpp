// Infers the separator and the decimal mark of a text file.
#pragma once

#include "base/inputs.hpp"
#include "read/options.hpp"
#include "read/text/lines.hpp"

namespace warptab::read {

/// Whether the file starts with Excel's "sep=;".
bool has_separator_line(const SourceFile& file);

/// Follows the keys `delimiter` and `decimal`. A comma separates unless another separator is present.
/// It is an error if a mark could as well stand between thousands as before decimals.
Dialect infer_dialect(const SourceFile& file, const TextOptions& options);

}  // namespace warptab::read
