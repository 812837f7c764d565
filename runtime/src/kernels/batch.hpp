// The steps of an array lookup, each of which takes a batch of points.
//
// A batch is located on each axis, and then its records are combined. Any axis's loop so serves with any
// interpolant's, and no load of a record waits for a search.
#pragma once

#include "kernels/target.hpp"

namespace warptab::cpu::WARPTAB_TARGET {

/// The points whose positions on four axes stay in the first-level cache.
template <class Real>
inline constexpr u32 batch_points = 1024 / sizeof(Real);

template <class Real>
using positions = detail::lookup::position<lanes<Real>>[batch_points<Real> / width];

/// Locates `count` inputs on one axis of a grid. It reads whole vectors.
template <class Real>
void locate(const detail::lookup::grid& records, int input, const void* data, const Real* x, u32 count,
            positions<Real>& found);

template <class Real>
struct located_batch {
  const detail::lookup::grid& records;
  const void* data;
  u32 member;
  /// For each axis.
  const positions<Real>* at;
  u32 count;
};

/// Writes a row of outputs for each point.
template <class Real>
using combiner = void (*)(const located_batch<Real>& points, Real* rows);

/// Both serve every grid that is interpolated. The first has quicker loops for some.
template <class Real>
combiner<Real> combiner_for(const detail::lookup::grid& records);
template <class Real>
combiner<Real> any_combiner(const detail::lookup::grid& records);

}  // namespace warptab::cpu::WARPTAB_TARGET
