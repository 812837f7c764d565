// Tables that are only as exact as a tolerance asks.
#pragma once

#include "lut/table.hpp"

namespace warptab::lut {

/// The table of a `formula`. Every form meets the tolerance.
Table fit_formula(const manifest::LutOptions& options, Inputs& inputs);

/// With a tolerance, gives a table of samples the smaller forms that stay that close to its own interpolant.
void refit(Table& table, const manifest::LutOptions& options);

}  // namespace warptab::lut
