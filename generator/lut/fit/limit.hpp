// The value of a formula at a removable gap, as that of sin(x) / x at 0.
#pragma once

#include <optional>

#include "lut/fit/target.hpp"
#include "lut/formula/formula.hpp"

namespace warptab::lut {

/// The value that the formula closes in on from every side of the point that lies in the target's domain. Gives
/// nothing at a pole or a jump, or where the formula has no values nearby.
std::optional<Estimate> limit_at(Formula& formula, const Point& point, const Target& target);

}  // namespace warptab::lut
