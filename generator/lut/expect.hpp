// Compares a table with the output of the program that it replaces.
#pragma once

#include "base/inputs.hpp"
#include "lut/table.hpp"
#include "manifest/lut_options.hpp"

namespace warptab::lut {

/// Does nothing without the key `expect`. Throws CheckFailed at the first row that differs by more than its printed
/// digits, the rounding of the table's type and any tolerance explain. Otherwise adds a note to the table.
void check_expected(Table& table, const manifest::LutOptions& options, Inputs& inputs);

}  // namespace warptab::lut
