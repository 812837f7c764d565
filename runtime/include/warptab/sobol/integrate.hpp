// The mean of a function over Sobol points, with its standard error.
//
//   const auto [mean, error] = warptab::integrate<Paths>(1 << 16, 32, seed, [] __device__(auto point) { return ...; });
//
// Each replicate takes the same positions under another scramble. The replicates are independent and unbiased, so
// their spread gives the error of their mean. If the body gives the same values, the result has the same bits for any
// launch, on a CPU or a GPU, and however the range is split into parts.
//
// After the Sobol table, the template arguments are, in any order:
//   other tables, such as normals<double>   each is staged, and passed to the body after the point
//   outputs<N>                              the body returns N numbers, as warptab::values{...}
//   scrambled_by<kind>                      the replicates' scramble, if it is not scramble::lms
#pragma once

#include <warptab/detail/sobol/integration.hpp>

#ifdef __CUDACC__
#include <warptab/detail/sobol/integration.cuh>
#endif

namespace warptab {

#ifdef __CUDACC__

/// The sums of `points`, which may be a part of a larger range or empty, in one launch on the current device.
/// Replicate r is scrambled with `seed` + r * 2^32. The call waits for the stream of `config`.
template <class Table, class... Options, class Body>
WARPTAB_HIDDEN auto integrate_part(range points, int replicates, u64 seed, const Body& body,
                                   launch_config config = {}) {
  using how = detail::integration_of<Table, Options...>;
  replicate_sums<how::outputs> sums(replicates);
  if constexpr (how::is_valid) detail::integrate_on_gpu(how{}, {points, replicates, seed}, body, config, sums);
  return sums;
}

/// An estimate, or under outputs<N> a std::array of them.
template <class Table, class... Options, class Body>
WARPTAB_HIDDEN auto integrate(range points, int replicates, u64 seed, const Body& body, launch_config config = {}) {
  return integrate_part<Table, Options...>(points, replicates, seed, body, config).result();
}

#endif

/// The same on the calling thread. These need only the headers.
namespace cpu {

template <class Table, class... Options, class Body>
auto integrate_part(range points, int replicates, u64 seed, const Body& body) {
  using how = detail::integration_of<Table, Options...>;
  replicate_sums<how::outputs> sums(replicates);
  if constexpr (how::is_valid) detail::integrate_on_cpu(how{}, {points, replicates, seed}, body, sums);
  return sums;
}

template <class Table, class... Options, class Body>
auto integrate(range points, int replicates, u64 seed, const Body& body) {
  return cpu::integrate_part<Table, Options...>(points, replicates, seed, body).result();
}

}  // namespace cpu
}  // namespace warptab
