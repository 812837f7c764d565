// What a lookup does with an input that lies beyond the ends of its axis.
#pragma once

namespace warptab::detail::lookup {

enum class outside { clamp, extrapolate, wrap, nan };

}  // namespace warptab::detail::lookup
