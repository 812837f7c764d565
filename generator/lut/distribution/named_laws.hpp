// Laws by name, such as gamma(2.5, 1).
#pragma once

#include "lut/distribution/law.hpp"
#include "manifest/lut_options.hpp"
#include "read/expression.hpp"

namespace warptab::lut {

/// `call` is the value of the key `distribution`. Its arguments may use the table's `constants`.
Law named_law(const read::Expression& call, const manifest::LutOptions& options, Inputs& inputs);

}  // namespace warptab::lut
