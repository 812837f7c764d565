// What a lookup does with an input that lies beyond the ends of its axis.
#pragma once

namespace warptab::detail::lookup {

enum class outside {
  clamp,        ///< The input moves to the nearer end.
  extrapolate,  ///< The end cell goes on.
  wrap,         ///< The input moves by whole periods.
  nan,
  zero,
  tangent,  ///< A straight line goes on from the end. A table of lines has `extrapolate` for this.
};

}  // namespace warptab::detail::lookup
