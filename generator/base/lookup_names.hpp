// The runtime's description of a lookup table, under a short name.
#pragma once

#include <warptab/detail/lut/shape.hpp>

namespace warptab {

namespace lookup = detail::lookup;

}  // namespace warptab
