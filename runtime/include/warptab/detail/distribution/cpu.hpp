// Arrays of draws on the CPU, with the bits that the GPU gives. Link warptab::runtime.
#pragma once

#include <warptab/cpu.hpp>
#include <warptab/detail/distribution/law.hpp>

namespace warptab {
namespace detail {

/// Draws are of the law's own type. They may take the place of uniforms of that type, and lie apart from any others.
void draw_on_cpu(const sobol_view<u32>& table, quantile::view law, void* buffer, range points, buffer_layout layout,
                 cpu::options how);
void draw_on_cpu(const sobol_view<u64>& table, quantile::view law, void* buffer, range points, buffer_layout layout,
                 cpu::options how);
void quantiles_on_cpu(quantile::view law, const float* uniforms, void* draws, u64 count, cpu::options how);
void quantiles_on_cpu(quantile::view law, const double* uniforms, void* draws, u64 count, cpu::options how);

}  // namespace detail

namespace cpu {

/// Writes a draw from the law for each coordinate of the points. The other arguments are those of cpu::fill.
template <class Table, class Data>
void fill_draws(const Table& table, detail::quantile::law<Data> law, detail::quantile::value_of<Data>* buffer,
                range points, buffer_layout layout = {}, options how = {}) {
  if constexpr (detail::accepts_reals<Table, detail::quantile::value_of<Data>>()) {
    detail::draw_on_cpu(detail::view_of(table), law.host_view(), buffer, points, layout, how);
  }
}

/// Turns uniform numbers into draws. The two arrays may be the same.
template <class Data>
void quantiles(detail::quantile::law<Data> law, const detail::quantile::value_of<Data>* uniforms,
               detail::quantile::value_of<Data>* draws, u64 count, options how = {}) {
  detail::quantiles_on_cpu(law.host_view(), uniforms, draws, count, how);
}

}  // namespace cpu
}  // namespace warptab
