// What the loops that run the core's interpolants over a located batch have in common.
#pragma once

#include "kernels/batch.hpp"
#include "kernels/memories.hpp"
#include "kernels/rows.hpp"

namespace warptab::cpu::WARPTAB_TARGET {

/// The core's interpolator, at positions that are already known. The grid has no special cases.
template <detail::lookup::method Method, int Axes, class V, class Memory>
struct located_cell {
  /// position_on(input) gives each position.
  template <class Position>
  located_cell(const detail::lookup::grid& of, const Memory& in, Position position_on) : records(of), memory(in) {
    static_for<Axes>([&](auto input) {
      at[input] = position_on(input);
      record = record + at[input].cell * records.axes[input].stride;
    });
  }

  /// The output whose numbers start at the number `first` of a record.
  V output(u32 first) const {
    const detail::lookup::interpolator<V, Axes, Memory> around{records, memory, at};
    const V result = around.template combine<Method>(record, first, detail::lookup::no_derivative);
    return detail::lookup::finished<false>(records, at, Axes, result, detail::lookup::carries_nan_inputs<V>(records));
  }

  const detail::lookup::grid& records;
  const Memory& memory;
  detail::lookup::position<V> at[Axes];
  detail::lookup::index_of<V> record = 0;
};

/// The cells of the vector of points that starts at `first`. `records` is the batch's grid, or a copy.
template <detail::lookup::method Method, int Axes, class Real, class Memory>
located_cell<Method, Axes, lanes<Real>, Memory> cells_at(const located_batch<Real>& points, u32 first,
                                                         const detail::lookup::grid& records, const Memory& memory) {
  using position = detail::lookup::position<lanes<Real>>;
  const auto position_on = [&](int input) -> const position& { return points.at[input][first / width]; };
  return {records, memory, position_on};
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

}  // namespace warptab::cpu::WARPTAB_TARGET
