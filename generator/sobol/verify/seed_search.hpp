// Finds the seed from which a library may have made a stream.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "sobol/verify/stream.hpp"

namespace warptab::sobol {

/// Keys and their values, as for flags.
using KeySettings = std::vector<std::pair<std::string, std::string>>;

/// The streams of SciPy, PyTorch and QuantLib, from seeds below 2^14, that give a few of the first numbers. The caller
/// compares the rest.
std::vector<KeySettings> likely_seeds(const Stream& stream);

}  // namespace warptab::sobol
