// A fit is in float by default, but only where float holds its domain.
#pragma once

#include <functional>

#include "lut/fit/target.hpp"
#include "manifest/lut_options.hpp"

namespace warptab::lut {

/// By default, float may move a result by this share of the results' range.
inline constexpr double most_share_of_range = 1e-4;

/// What the key `type` asks for, which must be float or double. `subject` is "a formula" or the like.
Precision given_precision(const manifest::LutOptions& options, std::string_view subject);

/// The target in float, or else in double with a note that says why. Double is taken where rounding an input to float
/// would move a result by more than 1e-4 of the results' range, and where only double can describe the target at all.
Target in_default_type(const std::function<Target(Precision)>& target_in);

}  // namespace warptab::lut
