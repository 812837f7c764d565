// Locates a batch of inputs on one axis.
#include "kernels/batch.hpp"
#include "kernels/memories.hpp"

namespace warptab::cpu::WARPTAB_TARGET {
namespace {

using detail::lookup::features;
using detail::lookup::purpose;
using detail::lookup::spacing;

/// A loop without `wraps` is only for clamped axes. It works on a copy of the axis, which no store can change.
template <class Real, features May>
[[gnu::flatten, gnu::noinline]] void locate_each(const detail::lookup::grid& records, int input, const void* data,
                                                 input_column<Real> column, position<Real>* found) {
  detail::lookup::axis along = records.axes[input];
  if (!May.own_knots) {
    along.index.lists = along.knots.width = 1;
    along.knot_column = 0;
  }
  const detail::lookup::locating how{.rule = May.wraps ? along.outside : detail::lookup::outside::clamp,
                                     .purpose = column.for_slopes ? purpose::value_and_slope : purpose::value,
                                     .needs_width = needs_width(records)};
  const gathering_memory<May> memory{{data}};
  const int axes = records.inputs;
  for (u32 i = 0; i < column.count; i += width, found += axes) {
    *found = detail::lookup::locate_on(along, memory, load(column.x + i), how, load(column.members + i));
  }
}

[[maybe_unused]] constexpr features clamped_with(u32 spacings) {
  return {.spacings = spacings, .logarithms = spacings == only(spacing::geometric), .wraps = false, .own_knots = false};
}

template <class Real>
auto loop_for(const detail::lookup::axis& along) {
  const auto any_axis = locate_each<Real, features{}>;
  if constexpr (width > 1) {
    if (along.outside != detail::lookup::outside::clamp || along.extents.records != 0) return any_axis;
    if (along.spacing == spacing::geometric) return locate_each<Real, clamped_with(only(spacing::geometric))>;
    if (along.logarithmic) return any_axis;
    if (along.spacing == spacing::uniform) return locate_each<Real, clamped_with(only(spacing::uniform))>;
    if (along.spacing == spacing::indexed) return locate_each<Real, clamped_with(only(spacing::indexed))>;
    return locate_each<Real, clamped_with(~only(spacing::indexed))>;
  } else {
    return any_axis;
  }
}

}  // namespace

template <class Real>
void locate(const detail::lookup::grid& records, int input, const void* data, input_column<Real> column,
            position<Real>* found) {
  found += input;
  loop_for<Real>(records.axes[input])(records, input, data, column, found);
  const u32 member_stride = records.member_stride;
  if (member_stride == 0 || input != records.inputs - 1 || column.for_slopes) return;
  for (u32 i = 0; i < column.count; i += width, found += records.inputs) {
    const lanes<u32> start = load(column.members + i) * member_stride;
    found->cell = found->cell + start;
    found->next = found->next + start;
  }
}

template void locate(const detail::lookup::grid&, int, const void*, input_column<float>, position<float>*);
template void locate(const detail::lookup::grid&, int, const void*, input_column<double>, position<double>*);

}  // namespace warptab::cpu::WARPTAB_TARGET
