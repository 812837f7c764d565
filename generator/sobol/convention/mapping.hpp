// From a `mapping` expression to the steps that the runtime follows.
#pragma once

#include "base/inputs.hpp"
#include "base/sobol_names.hpp"
#include "manifest/sobol_options.hpp"

namespace warptab::sobol {

/// `value` is "truncate", or an expression that uses the word x once. Its arithmetic is in double, and f32() rounds
/// to float. The steps work in float, or on the word, wherever that gives the same bits.
mapping compile_mapping(const KeyValue& value, int bits, bool for_float, Inputs& inputs);

/// The same, for an expression of warptab's own.
mapping compile_mapping(std::string text, int bits, bool for_float);

}  // namespace warptab::sobol
