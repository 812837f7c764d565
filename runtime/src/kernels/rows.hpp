// Between rows of inputs or outputs, one for each point, and vectors that hold a column of them.
#pragma once

#include "kernels/target.hpp"

namespace warptab::cpu::WARPTAB_TARGET {

template <class Real>
[[gnu::always_inline]] inline void load_rows(const Real* rows, int length, lanes<Real>* columns) {
  using namespace exact;
  static constexpr u32 numbers[block] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  if (length == 1) {
    columns[0] = load(rows);
  } else {
    const lanes<u32> first = load(numbers) * static_cast<u32>(length);
    for (int k = 0; k < length; ++k) columns[k] = gather<1>(rows + k, first).at[0];
  }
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
