// Between rows of inputs or outputs, one for each point, and vectors that hold a column of them.
#pragma once

#include "kernels/target.hpp"

namespace warptab::cpu::WARPTAB_TARGET {

template <class Real>
[[gnu::always_inline]] inline void load_rows(const Real* rows, int length, lanes<Real>* columns) {
  if (length == 1) {
    columns[0] = load(rows);
    return;
  }
#if WARPTAB_VECTORS
  for (int k = 0; k < registers<Real>; ++k, rows += length * width / registers<Real>) {
    const auto part = [&](int column) -> auto& { return columns[column].part[k]; };
    if (length == 2) hn::LoadInterleaved2(tag<Real>{}, rows, part(0), part(1));
    if (length == 3) hn::LoadInterleaved3(tag<Real>{}, rows, part(0), part(1), part(2));
    if (length == 4) hn::LoadInterleaved4(tag<Real>{}, rows, part(0), part(1), part(2), part(3));
  }
#else
  for (int k = 0; k < length; ++k) columns[k] = rows[k];
#endif
}

template <class Real>
[[gnu::always_inline]] inline void store_rows(const lanes<Real>* columns, int length, Real* rows, u64 stride) {
  if (stride == 1) return store(columns[0], rows);
  for (int k = 0; k < length; ++k) {
    Real column[width];
    store(columns[k], column);
    for (int lane = 0; lane < width; ++lane) rows[lane * stride + k] = column[lane];
  }
}

}  // namespace warptab::cpu::WARPTAB_TARGET
