// The loops that run the core's interpolants over a located batch.
#pragma once

#include "kernels/batch.hpp"
#include "kernels/memories.hpp"
#include "kernels/rows.hpp"

namespace warptab::cpu::WARPTAB_TARGET {

/// One output of the points that start at `first`.
template <lookup::method Method, int Axes, class Real, class Memory>
[[gnu::always_inline]] inline lanes<Real> combined(const located_batch<Real>& points, const Memory& memory, u32 first,
                                                   int output) {
  const lookup::grid& records = points.records;
  lookup::interpolator<lanes<Real>, Axes, Memory> around{records, memory, {}};
  lanes<u32> record = points.member * records.member_stride;
  for (int input = 0; input < Axes; ++input) {
    around.at[input] = points.at[input][first / width];
    record = record + (input == Axes - 1 ? around.at[input].cell : around.at[input].cell * records.axes[input].stride);
  }
  const lanes<Real> result = around.template combine<Method>(record, output * records.terms, lookup::no_derivative);
  return around.template finished<Method>(result, lookup::no_derivative);
}

template <class Real>
[[gnu::always_inline]] inline void store_column(lanes<Real> column, Real* rows, u32 count) {
  if (count >= width) return store_in_sequence(column, rows);
  const lanes<Real> last = column;
  store_columns(&last, 1, rows, 1, count);
}

/// For one output, in records of one or two reals.
template <class Real, lookup::method Method, int Axes, lookup::features May>
[[gnu::flatten]] void combine_gathered(const located_batch<Real>& batch, Real* rows) {
  const located_batch<Real> points = batch;
  const gathering_memory<May> memory{{points.data}};
  for (u32 i = 0; i < points.count; i += width) {
    store_column(combined<Method, Axes>(points, memory, i, 0), rows + i, points.count - i);
  }
}

template <class Real, lookup::method Method, int Axes, lookup::features May>
[[gnu::flatten]] void combine_records(const located_batch<Real>& batch, Real* rows) {
  using memory = record_memory<Real, Method, Axes, May>;
  const located_batch<Real> points = batch;
  const int outputs = points.records.outputs;
  for (u32 i = 0; i < points.count; i += width, rows += width * outputs) {
    record_part<Real> parts[memory::corners];
    // The last four outputs stand twice, so that they always lie in order somewhere.
    lanes<Real> latest[8];
    for (int output = 0; output < outputs; ++output) {
      const lanes<Real> y = combined<Method, Axes>(points, memory{points.records, points.data, parts}, i, output);
      if (outputs == 1) {
        store_column(y, rows, points.count - i);
        break;
      }
      latest[output % 4] = latest[output % 4 + 4] = y;
      if (output % 4 != 3 && output != outputs - 1) continue;
      const int first = output < 4 ? 0 : output - 3;
      store_columns(latest + first % 4, output + 1 - first, rows + first, outputs, in_vector(points.count - i));
    }
  }
}

}  // namespace warptab::cpu::WARPTAB_TARGET
