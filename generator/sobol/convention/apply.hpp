// The convention keys: from a table's readings to the streams that they give.
#pragma once

#include <string>
#include <vector>

#include "sobol/load/load.hpp"
#include "sobol/table.hpp"

namespace warptab::sobol {

/// read_matrices, with the table and the width that `like` implies where the keys leave them open.
std::vector<Reading> read_like(const manifest::SobolOptions& options, Inputs& inputs);

/// The reading with its randomisation, convention and summary. `notes` is left empty.
Table apply_conventions(const Reading& reading, const manifest::SobolOptions& options, Inputs& inputs);

/// The convention that the keys give to words of this width, apart from last_index and first_dimension.
convention convention_of(const manifest::SobolOptions& options, int bits, Inputs& inputs);

/// The expression for floats or for doubles.
std::string mapping_text(const manifest::SobolOptions& options, int bits, bool for_float);

}  // namespace warptab::sobol
