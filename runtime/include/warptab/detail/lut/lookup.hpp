// A whole lookup: locates each input, and combines the records into values, derivatives or both.
//
// The code here does not depend on the kind of grid. It takes the two steps from a `Steps`, which has the grid
// `records`, a `memory` of type `memory_type`, and
//   axes(), solved_axis()             the grid's, as constants where they can be
//   locate(input, member, x, purpose) a position
//   combine(at, record, first, by)    one output or its derivative, from a position on each axis
//   with_gradient(at, record, first)  if `has_one_pass`: one output and all of its derivatives
// A header's steps are inlined, and its compiler makes one load of all that are alike, unless they are conditional, as
// the ends of a line often are. So a value and its gradient share their loads, lines by their one pass and the others
// by being combined from the same positions. For a shape that is data the steps are calls.
#pragma once

#include <warptab/detail/lut/entries.hpp>
#include <warptab/detail/lut/interpolate.hpp>
#include <warptab/detail/lut/inverse.hpp>

namespace warptab::detail::lookup {

/// One point on a grid.
template <class V, class Steps>
class grid_lookup {
  using Index = index_of<V>;
  static constexpr features may = features_of<typename Steps::memory_type>::value;

 public:
  WARPTAB_HOST_DEVICE grid_lookup(const Steps& steps, Index member, const V* inputs)
      : steps_(steps), records_(steps.records), member_(member), inputs_(inputs) {}

  /// See `interpolate`.
  WARPTAB_HOST_DEVICE void write(V* outputs, int by) {
    if constexpr (may.has(spacing::solved)) {
      if (records_.solved_axis != no_axis) return write_inverse(outputs, by);
    }
    WARPTAB_UNROLL
    for (int input = 0; input < steps_.axes(); ++input) {
      locate(input, by == whole_gradient ? purpose::value_and_slope : by == input ? purpose::slope : purpose::value);
    }
    if (by != whole_gradient) return write_outputs(by, outputs, 1);
    clears_zero_sign_ = records_.method == method::linear;
    WARPTAB_UNROLL
    for (int input = 0; input < steps_.axes(); ++input) {
      if (looks_back_from_top(input)) look_back_from_top(at_[input], records_.axes[input]);
    }
    write_value_and_slopes(outputs);
    WARPTAB_UNROLL
    for (int input = 0; input < steps_.axes(); ++input) {
      correct_slopes_at_top(input, outputs + output_count() + input, steps_.axes());
    }
  }

 private:
  WARPTAB_HOST_DEVICE void locate(int input, purpose wanted) {
    at_[input] = steps_.locate(input, member_, inputs_[input], wanted);
  }

  WARPTAB_HOST_DEVICE Index first_record() const {
    Index record = member_ * records_.member_stride;
    WARPTAB_UNROLL
    for (int input = 0; input < steps_.axes(); ++input) record = record + at_[input].cell * records_.axes[input].stride;
    return record;
  }

  WARPTAB_HOST_DEVICE V finished_output(V result, int by) const {
    using exact::add;
    if (clears_zero_sign_) result = add(result, V(0));
    return finish(result, by == no_derivative && carries_nan_inputs<V>(records_));
  }

  WARPTAB_HOST_DEVICE int output_count() const {
    constexpr int known = may.outputs;
    return known != 0 ? known : records_.outputs;
  }

  WARPTAB_HOST_DEVICE void write_outputs(int by, V* outputs, int stride) const {
    const Index record = first_record();
    WARPTAB_UNROLL
    for (int output = 0; output < output_count(); ++output) {
      outputs[output * stride] = finished_output(steps_.combine(at_, record, output * records_.terms, by), by);
    }
  }

  WARPTAB_HOST_DEVICE void write_value_and_slopes(V* outputs) const {
    V* const slopes = outputs + output_count();
    if constexpr (Steps::has_one_pass) {
      WARPTAB_UNROLL
      for (int output = 0; output < output_count(); ++output) {
        const auto found = steps_.with_gradient(at_, first_record(), output * records_.terms);
        outputs[output] = finished_output(found.at[0], no_derivative);
        WARPTAB_UNROLL
        for (int input = 0; input < steps_.axes(); ++input) {
          slopes[output * steps_.axes() + input] = finished_output(found.at[1 + input], input);
        }
      }
    } else {
      write_outputs(no_derivative, outputs, 1);
      WARPTAB_UNROLL
      for (int input = 0; input < steps_.axes(); ++input) write_outputs(input, slopes + input, steps_.axes());
    }
  }

  // The top knot has a record of its own, which makes the value there exact, but which is flat. The slope at the top
  // is that of the cell before. Where a line's two ends are loaded apart, that cell can simply be read backwards from
  // the top. Otherwise the input is located again, in a branch that keeps a GPU from overlapping one lookup's loads
  // with the next one's.

  WARPTAB_HOST_DEVICE bool looks_back_from_top(int input) const {
    return records_.method == method::linear && !records_.logarithmic && !records_.has_holes &&
           records_.solved_axis == no_axis && records_.axes[input].spacing == spacing::uniform &&
           input < steps_.axes() - records_.gathered;
  }

  WARPTAB_HOST_DEVICE static void look_back_from_top(position<V>& found, const axis& along) {
    using namespace exact;
    const auto on_top = along.last_cell < found.cell;
    found.next = select(on_top, found.cell - 1u, found.cell + 1u);
    found.rate = select(on_top, -found.rate, found.rate);
  }

  /// For the derivatives by an input that was located for its value.
  WARPTAB_HOST_DEVICE void correct_slopes_at_top(int input, V* slopes, int stride) {
    using namespace exact;
    const axis& along = records_.axes[input];
    const position<V> for_value = at_[input];
    if (along.last_cell + 1 == along.records || looks_back_from_top(input)) return;
    if (!any(along.extents.records != 0 ? for_value.cell == for_value.next : along.last_cell < for_value.cell)) return;
    locate(input, purpose::slope);
    write_outputs(input, slopes, stride);
    at_[input] = for_value;
  }

  /// Holding the output still while another input moves takes dx = -(dy / d input) dx/dy.
  WARPTAB_HOST_DEVICE void write_inverse(V* outputs, int by) {
    using namespace exact;
    const int solved = steps_.solved_axis();
    WARPTAB_UNROLL
    for (int input = 0; input < steps_.axes(); ++input) {
      if (input != solved) locate(input, by == no_derivative ? purpose::value : purpose::value_and_slope);
    }
    const solution<V> found = solver<V, Steps>(steps_, at_, member_).solve(inputs_[solved], by != no_derivative);
    if (by == no_derivative || by == whole_gradient) *outputs++ = finish(found.x, false);
    WARPTAB_UNROLL
    for (int input = 0; input < steps_.axes(); ++input) {
      if (by != whole_gradient && by != input) continue;
      V of_output(-1);
      if (input != solved) {
        write_outputs(input, &of_output, 1);
        correct_slopes_at_top(input, &of_output, 1);
      }
      *outputs++ = finish(mul(-of_output, found.slope), false);
    }
  }

  WARPTAB_HOST_DEVICE V finish(V result, bool carries_nan) const {
    return finished<may.special_cases>(records_, at_, steps_.axes(), result, carries_nan);
  }

  const Steps& steps_;
  const grid& records_;
  Index member_;
  const V* inputs_;
  /// Looking back from the top may change the sign of a zero, which must not depend on the layout.
  bool clears_zero_sign_ = false;
  position<V> at_[Steps::most_axes];
};

/// The steps for a kind of grid that the compiler knows.
template <method Method, int Axes, class V, class Memory>
struct inlined_steps {
  static_assert(is_supported(Method, Axes), "is_supported() lacks this kind of grid, so libwarptab has no code for it");
  using memory_type = Memory;
  static constexpr int most_axes = Axes;
  static constexpr bool has_one_pass = Method == method::linear && !features_of<Memory>::value.logarithms;

  const grid& records;
  const Memory& memory;

  WARPTAB_HOST_DEVICE static int axes() { return Axes; }

  WARPTAB_HOST_DEVICE int solved_axis() const {
    constexpr int known = features_of<Memory>::value.solved_axis;
    return known != no_axis ? known : records.solved_axis;
  }

  WARPTAB_HOST_DEVICE position<V> locate(int input, index_of<V> member, V x, purpose wanted) const {
    const axis& along = records.axes[input];
    return locate_on(along, memory, x, {along.outside, wanted, needs_width(records)}, member);
  }

  WARPTAB_HOST_DEVICE V combine(const position<V>* at, index_of<V> record, u32 first, int by) const {
    return interpolator<V, Axes, Memory>{records, memory, at}.template combine<Method>(record, first, by);
  }

  WARPTAB_HOST_DEVICE auto with_gradient(const position<V>* at, index_of<V> record, u32 first) const {
    return interpolator<V, Axes, Memory>{records, memory, at}.linear_with_gradient(record, first);
  }
};

/// Writes each output of one grid, or its derivative by the input `by`. With `whole_gradient` it writes the outputs,
/// and then for each output in turn its derivative by each input. `member` counts from 0 and is in range.
template <method Method, int Axes, class V, class Memory>
WARPTAB_HOST_DEVICE void interpolate(const grid& records, const Memory& memory, index_of<V> member, const V* inputs,
                                     V* outputs, int by) {
  using Steps = inlined_steps<Method, Axes, V, Memory>;
  const Steps steps{records, memory};
  grid_lookup<V, Steps>(steps, member, inputs).write(outputs, by);
}

/// A lookup in a table that has shapers. `on_shaper` and `on_main` each interpolate one of its grids, and take
/// (records, inputs, outputs, by).
template <class V, class OnShaper, class OnMain>
WARPTAB_HOST_DEVICE void through_shapers(const shape& table, const V* inputs, V* outputs, int by, OnShaper on_shaper,
                                         OnMain on_main) {
  using namespace exact;
  V shaped[max_shapers] = {};
  V shaper_slopes[max_shapers] = {};
  WARPTAB_UNROLL
  for (int input = 0; input < table.inputs; ++input) {
    V both[2] = {};
    const bool needs_slope = by == whole_gradient || by == input;
    on_shaper(table.shapers[input], inputs + input, both, needs_slope ? whole_gradient : no_derivative);
    shaped[input] = both[0];
    shaper_slopes[input] = both[1];
  }
  if (table.main.inputs != 0) on_main(table.main, shaped, outputs, by);
  if (by == no_derivative || by == whole_gradient) {
    WARPTAB_UNROLL
    for (int output = 0; output < (table.main.inputs == 0 ? table.outputs : 0); ++output)
      outputs[output] = shaped[output];
    outputs += table.outputs;
  }
  // The chain rule. Without a main grid, each output is its own input's shaper.
  WARPTAB_UNROLL
  for (int output = 0; output < table.outputs; ++output) {
    WARPTAB_UNROLL
    for (int input = 0; input < table.inputs; ++input) {
      if (by != whole_gradient && by != input) continue;
      const V product = mul(table.main.inputs != 0 ? *outputs : V(input == output ? 1 : 0), shaper_slopes[input]);
      *outputs++ = select(is_number(product), product, V(canonical_nan<element_of<V>>()));
    }
  }
}

/// How many numbers a lookup writes.
WARPTAB_CONSTEXPR int numbers_written(const shape& table, int by) {
  return by == whole_gradient ? table.outputs * (1 + table.inputs) : table.outputs;
}

}  // namespace warptab::detail::lookup
