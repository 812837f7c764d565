// Runs a function for each item, with the tables that it uses.
#pragma once

#include <warptab/tables.hpp>

#ifndef __CUDACC_RTC__
#include <cstddef>

#ifdef __CUDACC__
#include <warptab/detail/for_each.cuh>
#endif

namespace warptab {

#ifdef __CUDACC__
/// Calls `body(i, tables...)` on the GPU for each i from 0 to count - 1, asynchronously and in any order:
///
///   warptab::for_each<gamma>(count, stream, [=] __device__(std::size_t i, auto gamma) { out[i] = gamma(in[i]); });
///
/// It chooses the grid and the tables' layout for the current device, and gives `body` a warptab::staged object for
/// each table. The body may return early, but must not wait for other items, as __syncthreads() would. The call can be
/// captured in a graph. It throws warptab::error if the launch fails.
template <class... Table, class Body>
WARPTAB_HIDDEN void for_each(std::size_t count, cudaStream_t stream, Body body) {
  if (count != 0) detail::start_for_each<true, Table...>(count, stream, body);
}
#endif

namespace cpu {

/// The same on the calling thread, in the order of i. `body` is a plain lambda, or a functor that serves both sides.
template <class... Table, class Body>
void for_each(std::size_t count, Body body) {
  // A type that is no table stops here.
  static_assert(((sizeof(typename detail::staging<Table>::view) != 0) && ...));
  for (std::size_t i = 0; i < count; ++i) body(i, Table{}...);
}

}  // namespace cpu
}  // namespace warptab

#endif
