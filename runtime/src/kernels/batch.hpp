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

/// A batch has one for each vector of points and, within that, for each axis.
template <class Real>
using position = detail::lookup::position<lanes<Real>>;

/// One input of a batch's points, and each point's member, counted from 0. Both arrays hold whole vectors.
template <class Real>
struct input_column {
  const Real* x;
  const u32* members;
  u32 count;
  /// Whether the positions will serve for slopes too.
  bool for_slopes;
};

/// Locates the inputs on one axis of a grid. Unless they are for slopes, positions on the last axis include where their
/// member's records start.
template <class Real>
void locate(const detail::lookup::grid& records, int input, const void* data, input_column<Real> column,
            position<Real>* found);

/// The members, counted from 0, of the `count` points from `first`, which are at most a vector's.
[[gnu::always_inline]] inline lanes<u32> members_at(const lookup_job& job, u64 first, u32 count) {
  using namespace exact;
  const detail::lookup::shape& table = *job.table.shape;
  if (job.members == nullptr) return job.member;
  i32 padded[width] = {};
  for (u32 lane = 0; count != width && lane < count; ++lane) padded[lane] = job.members[first + lane];
  const lanes<i32> given = load(count == width ? job.members + first : padded);
  const lanes<i32> least = static_cast<i32>(table.first_member);
  return at_most(convert<u32>(select(given < least, least, given) - least), table.members - 1);
}

template <class Real>
struct located_batch {
  const detail::lookup::grid& records;
  const void* data;
  const position<Real>* positions;
  u32 count;

  /// The positions on each of so many axes of the vector of points that starts at `first`.
  const position<Real>* at(u32 first, int axes) const { return positions + first / width * axes; }
};

/// Writes a row of outputs for each point.
template <class Real>
using combiner = void (*)(const located_batch<Real>& points, Real* rows);

/// Both serve every grid that is interpolated and not inverted. The first has quicker loops for some.
template <class Real>
combiner<Real> combiner_for(const detail::lookup::grid& records);
template <class Real>
void combine_any(const located_batch<Real>& points, Real* rows);

/// Writes the outputs and gradients of a batch that starts at the job's point `first`.
template <class Real>
using differentiator = void (*)(const lookup_job& job, u64 first, const located_batch<Real>& points);

/// Null for a table that has no such loop.
template <class Real>
differentiator<Real> differentiator_for(const detail::lookup::shape& table);

/// Serves any points of any job, a vector at a time, and without batches.
template <class Real>
void look_up_vectors(const lookup_job& job, u64 first, u64 end);

}  // namespace warptab::cpu::WARPTAB_TARGET
