// Arrays of numbers in JSON.
#pragma once

#include <span>
#include <vector>

#include "base/key_value.hpp"
#include "read/dataset.hpp"

namespace warptab::read {

/// Each is named by its JSON pointer, and null is NaN. Besides nested lists, two forms of pandas count as arrays:
///
///   {"T": {"0": 300, "1": 400}}    An object whose keys are numbers is /T, sorted by key. Its keys are /T/keys.
///   [{"T": 300}, {"T": 400}]       A field of a list of records is /*/T.
std::vector<Dataset> read_json(const SourceFile& file, std::span<const KeyValue> symbols, Inputs& inputs);

}  // namespace warptab::read
