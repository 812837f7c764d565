// Between rows of inputs or outputs, one for each point, and vectors that hold a column of them.
#pragma once

#include "kernels/target.hpp"

namespace warptab::cpu::WARPTAB_TARGET {

/// Reads `count` rows, at most a vector's, of up to four numbers. Any other lanes are 0.
template <class Real>
[[gnu::always_inline]] inline void load_columns(const Real* rows, int length, u32 count, lanes<Real>* columns) {
  if (count == width && length == 1) {
    columns[0] = load(rows);
    return;
  }
#if WARPTAB_VECTORS
  if (count == width) {
    for (int k = 0; k < registers<Real>; ++k, rows += length * width / registers<Real>) {
      const auto part = [&](int column) -> auto& { return columns[column].part[k]; };
      if (length == 2) hn::LoadInterleaved2(tag<Real>{}, rows, part(0), part(1));
      if (length == 3) hn::LoadInterleaved3(tag<Real>{}, rows, part(0), part(1), part(2));
      if (length == 4) hn::LoadInterleaved4(tag<Real>{}, rows, part(0), part(1), part(2), part(3));
    }
    return;
  }
#endif
  for (int k = 0; k < length; ++k) {
    Real column[width] = {};
    for (u32 lane = 0; lane < count; ++lane) column[lane] = rows[lane * length + k];
    columns[k] = load(column);
  }
}

/// Writes `length` numbers to each of `count` rows, at most a vector's, of `stride` numbers. They are the whole row,
/// or four of a longer one.
template <class Real>
void store_columns(const lanes<Real>* columns, int length, Real* rows, u64 stride, u32 count);

}  // namespace warptab::cpu::WARPTAB_TARGET
