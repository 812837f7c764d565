// What the loops that run the core's interpolants over a located batch have in common.
#pragma once

#include "kernels/batch.hpp"
#include "kernels/memories.hpp"
#include "kernels/rows.hpp"

namespace warptab::cpu::WARPTAB_TARGET {

/// Positions that are already known, for the core's interpolator. The grid has no special cases.
///
/// This holds no reference to the grid. GCC would take the grid to escape with the record, which is stored, and would
/// forget what a loop assumes of it.
template <detail::lookup::method Method, int Axes, class V>
struct located_cell {
  /// `positions` has one for each axis.
  located_cell(const detail::lookup::grid& records, const detail::lookup::position<V>* positions) : at(positions) {
    static_for<Axes>([&](auto input) { record = record + at[input].cell * records.axes[input].stride; });
  }

  /// The output whose numbers start at the number `first` of a record.
  template <class Memory>
  V output(const detail::lookup::grid& records, const Memory& memory, u32 first) const {
    const detail::lookup::interpolator<V, Axes, Memory> around{records, memory, at};
    const V result = around.template combine<Method>(record, first, detail::lookup::no_derivative);
    return detail::lookup::finished<false>(records, at, Axes, result, detail::lookup::carries_nan_inputs<V>(records));
  }

  const detail::lookup::position<V>* at;
  detail::lookup::index_of<V> record = 0;
};

/// The cells of the vector of points that starts at `first`. `records` is the batch's grid, or a copy.
template <detail::lookup::method Method, int Axes, class Real>
located_cell<Method, Axes, lanes<Real>> cells_at(const located_batch<Real>& points, u32 first,
                                                 const detail::lookup::grid& records) {
  return {records, points.at(first, Axes)};
}

/// Writes output(0), output(1) and so on to the vector of rows that starts at `first`, of `count` in all.
template <class Real, class Output>
void write_outputs(Real* rows, int outputs, u32 first, u32 count, Output output) {
  rows += u64{first} * outputs;
  // The last four outputs stand twice, so that they always lie in order somewhere.
  lanes<Real> latest[8];
  for (int last = 0; last < outputs; ++last) {
    const lanes<Real> y = output(last);
    if (outputs == 1 && count - first >= width) return store_in_sequence(y, rows);
    latest[last % 4] = latest[last % 4 + 4] = y;
    if (last % 4 != 3 && last != outputs - 1) continue;
    const int start = last < 4 ? 0 : last - 3;
    store_columns(latest + start % 4, last + 1 - start, rows + start, outputs, in_vector(count - first));
  }
}

/// Writes what the core's lookup found for `count` points, at most a vector's, from the job's point `first`.
template <class Real>
void write_results(const lookup_job& job, u64 first, u32 count, const lanes<Real>* found) {
  const auto write = [&](void* rows, int length, const lanes<Real>* columns) {
    write_outputs(static_cast<Real*>(rows) + first * length, length, 0, count, [&](int k) { return columns[k]; });
  };
  const detail::lookup::shape& table = *job.table.shape;
  write(job.outputs, table.outputs, found);
  if (job.gradients != nullptr) write(job.gradients, table.outputs * table.inputs, found + table.outputs);
}

}  // namespace warptab::cpu::WARPTAB_TARGET
