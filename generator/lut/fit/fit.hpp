// Tables that are only as exact as a tolerance asks.
#pragma once

#include "lut/table.hpp"

namespace warptab::lut {

/// The table of a `formula`. best_fit.hpp explains how it is fitted.
Table fit_formula(const manifest::LutOptions& options, Inputs& inputs);

/// With a tolerance, replaces a sampled table's form by a smaller and quicker one that stays that close to it.
void refit(Table& table, const manifest::LutOptions& options);

}  // namespace warptab::lut
