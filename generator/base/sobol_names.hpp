// The runtime's description of a Sobol stream's conventions, under short names.
#pragma once

#include <warptab/detail/sobol/convention.hpp>

namespace warptab {

using detail::convention;
using detail::mapping;
using detail::normal_method;
using detail::order;
using detail::output;

}  // namespace warptab
