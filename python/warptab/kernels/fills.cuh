// The table that warptab.Sobol passes to the fill kernels.
#pragma once

#include <warptab/detail/sobol/fill_kernels.cuh>
#include <warptab/detail/sobol/staged_normals.hpp>
#include <warptab/distribution.hpp>

namespace warptab::python {

/// The words, the number of dimensions and the seed are arguments, so one compilation serves them all. The kernel knows
/// the rest from `Descriptor`, as it does for a generated table.
template <class Descriptor, scramble Kind>
struct fill_table : detail::sobol_arrays<typename Descriptor::word_type> {
  using descriptor = Descriptor;
  using index_type = detail::conditional<(Descriptor::columns <= 32), u32, u64>;
  using scramble_type = detail::fixed_scramble<Kind>;
  /// A fill asks only whether this is 0, to learn whether there is a descriptor.
  static constexpr int fixed_dimensions = 1;

  __device__ static constexpr int columns() { return Descriptor::columns; }
  __device__ static const detail::convention& rules() {
    static constexpr detail::convention copy = Descriptor::convention;
    return copy;
  }
  __device__ detail::randomisation randomisation() const { return {Kind, this->chosen.seed}; }
};

}  // namespace warptab::python
