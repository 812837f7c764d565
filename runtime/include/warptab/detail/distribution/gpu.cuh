// Arrays of draws on the GPU.
#pragma once

#include <warptab/detail/distribution/law.hpp>
#include <warptab/detail/sobol/fill.cuh>
#include <warptab/for_each.hpp>

namespace warptab {
namespace detail {

template <class Data>
inline constexpr bool takes_long_tiles<quantile::law<Data>> = true;

}  // namespace detail

namespace detail::quantile {

template <class Real>
struct array_quantiles {
  const Real* uniforms;
  Real* draws;

  template <class Law>
  __device__ __forceinline__ void operator()(u64 i, const Law& staged) const {
    draws[i] = staged(uniforms[i]);
  }
};

}  // namespace detail::quantile

/// Writes a draw from the law for each coordinate of the points. In all else it is like fill_uniform.
template <class Table, class Data>
WARPTAB_HIDDEN void fill_draws(const Table& table, detail::quantile::law<Data> /*law*/,
                               detail::quantile::value_of<Data>* buffer, range points, cudaStream_t stream = nullptr,
                               buffer_layout layout = {}) {
  if constexpr (detail::accepts_reals<Table, detail::quantile::value_of<Data>>()) {
    detail::checked_fill<detail::quantile::law<Data>>(table, buffer, points, stream, layout);
  }
}

/// Turns uniform numbers into draws, asynchronously. The two arrays are in device memory, and may be the same.
template <class Data>
WARPTAB_HIDDEN void quantiles(detail::quantile::law<Data> /*law*/, const detail::quantile::value_of<Data>* uniforms,
                              detail::quantile::value_of<Data>* draws, u64 count, cudaStream_t stream = nullptr) {
  if (count == 0) return;
  detail::quantile::check_arrays(uniforms, draws, count, sizeof *draws);
  detail::check_device_array(uniforms, count, "uniforms", stream);
  detail::check_device_array(draws, count, "draws", stream);
  using body = detail::quantile::array_quantiles<detail::quantile::value_of<Data>>;
  for_each<detail::quantile::law<Data>>(count, stream, body{uniforms, draws});
}

}  // namespace warptab
