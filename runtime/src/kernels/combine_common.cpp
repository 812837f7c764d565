// Combines the records of the commonest grids, which store reals.
#include "kernels/combine.hpp"

#if WARPTAB_VECTORS
#include "kernels/across_outputs.hpp"
#include "kernels/grid_kind.hpp"

namespace warptab::cpu::WARPTAB_TARGET {
namespace {

/// For one output, in records of one or two numbers.
template <class Kind, class Real = typename Kind::Real>
[[gnu::flatten]] void by_gathers(const located_batch<Real>& batch, Real* rows) {
  const located_batch<Real> points = batch;
  detail::lookup::grid records = points.records;
  assume<Kind>(records);
  records.values.width = records.terms;
  const gathering_memory<Kind::may> memory{{points.data}};
  for (u32 i = 0; i < points.count; i += width) {
    const lanes<Real> y = cells_at<Kind::method, Kind::axes>(points, i, records).output(records, memory, 0);
    write_outputs(rows, 1, i, points.count, [&](int) { return y; });
  }
}

/// For a grid in which one record holds all of a cell's numbers.
template <class Kind, class Real = typename Kind::Real>
[[gnu::flatten]] void by_whole_records(const located_batch<Real>& batch, Real* rows) {
  const located_batch<Real> points = batch;
  detail::lookup::grid records = points.records;
  assume<Kind>(records);
  for (u32 i = 0; i < points.count; i += width) {
    write_outputs(rows, records.outputs, i, points.count, [&](int output) {
      const auto cells = cells_at<Kind::method, Kind::axes>(points, i, records);
      return cells.output(records, loaded_record<Kind>(records, points.data, cells.record, output * records.terms), 0);
    });
  }
}

/// Loads up to four outputs of a tetrahedron's corners as the first output reads them. The others then read the same
/// corners in the same order.
template <class Real, detail::lookup::features May>
struct corner_memory : featuring<May> {
  const void* data;
  lanes<Real> (*corners)[4];
  mutable int reads = 0;

  template <class T, int N>
  exact::record<lanes<Real>, 1> read(const detail::lookup::array& from, lanes<u32> record, u32 k) const {
    if (k == 0) read_numbers<Real>(from, data, record, 0, 4, corners[reads]);
    return {{corners[reads++ % 4][k]}};
  }
};

template <class Kind, class Real = typename Kind::Real>
[[gnu::flatten]] void by_corners(const located_batch<Real>& batch, Real* rows) {
  const located_batch<Real> points = batch;
  detail::lookup::grid records = points.records;
  assume<Kind>(records);
  for (u32 i = 0; i < points.count; i += width) {
    lanes<Real> corners[4][4];
    const corner_memory<Real, Kind::may> memory{{}, points.data, corners};
    const auto cells = cells_at<Kind::method, Kind::axes>(points, i, records);
    lanes<Real> y[4];
    static_for<4>([&](auto output) {
      if (output < 3 || output < records.outputs) y[output] = cells.output(records, memory, output);
    });
    store_columns(y, records.outputs, rows + i * records.outputs, records.outputs, in_vector(points.count - i));
  }
}

/// For several outputs. Each store runs on into the next rows, which are written later.
template <class Kind, class Real = typename Kind::Real>
[[gnu::flatten]] void across_outputs(const located_batch<Real>& batch, Real* rows) {
  using memory_type = output_memory<Real, Kind::may>;
  const located_batch<Real> points = batch;
  detail::lookup::grid records = points.records;
  assume<Kind>(records);
  const memory_type memory{{}, {records.values, points.data}};
  const u64 outputs = records.outputs;
  const Real* const end = rows + points.count * outputs;
  for (u32 first = 0; first < points.count; first += width) {
    for (u64 lane = 0, count = in_vector(points.count - first); lane < count; ++lane, rows += outputs) {
      detail::lookup::position<output_lanes<Real>> at[Kind::axes];
      static_for<Kind::axes>(
          [&](auto input) { at[input] = position_of_lane<Real>(points.at(first, Kind::axes)[input], lane); });
      const located_cell<Kind::method, Kind::axes, output_lanes<Real>> cell(records, at);
      u64 k = 0;
      do {
        store_before<Real>(cell.output(records, memory, k * records.terms), rows + k, end);
      } while ((k += width) < outputs);
    }
  }
}

/// Null if there is none.
template <class Kind, class Real = typename Kind::Real>
combiner<Real> combiner_of_kind([[maybe_unused]] const detail::lookup::grid& records) {
  if constexpr (Kind::has_whole_records) {
    return by_whole_records<Kind>;
  } else if constexpr (Kind::linear) {
    if (records.values.width == records.terms) return by_gathers<Kind>;
    if constexpr (Kind::axes < 4 && !Kind::logarithmic) return across_outputs<Kind>;
  } else if constexpr (sizeof(Real) == 4) {
    if (records.outputs <= 4) return by_corners<Kind>;
  }
  return nullptr;
}

}  // namespace
}  // namespace warptab::cpu::WARPTAB_TARGET
#endif

namespace warptab::cpu::WARPTAB_TARGET {

template <class Real>
combiner<Real> combiner_for([[maybe_unused]] const detail::lookup::grid& records) {
#if WARPTAB_VECTORS
  const auto of_kind = [&]<class Kind>(Kind) { return combiner_of_kind<Kind>(records); };
  if (const combiner<Real> found = choose_by_kind<Real>(records, of_kind)) return found;
#endif
  return combine_any<Real>;
}

template combiner<float> combiner_for(const detail::lookup::grid&);
template combiner<double> combiner_for(const detail::lookup::grid&);

}  // namespace warptab::cpu::WARPTAB_TARGET
