// Looks up whole arrays of inputs on the GPU.
#pragma once

#include <warptab/detail/lut/array_lookup.hpp>
#include <warptab/detail/lut/arrays.hpp>
#include <warptab/detail/lut/table.hpp>
#include <warptab/for_each.hpp>

namespace warptab {
namespace detail {

/// An item is one point.
template <class Table>
struct gradient_lookup {
  lookup::point_arrays arrays;

  __device__ __forceinline__ void operator()(u64 item, const staged<Table>& table) const {
    using Real = typename Table::real;
    constexpr int slopes = Table::outputs * Table::inputs;
    const auto x = load_batch(static_cast<const batch<Real, 1, Table::inputs>*>(arrays.inputs) + item);
    const i64 member =
        detail::lookup::is_family<Table> && arrays.members != nullptr ? arrays.members[item] : arrays.member;
    const auto found = table.template numbers_at<lookup::whole_gradient>(member, x.at[0]);
    WARPTAB_UNROLL
    for (int k = 0; k < Table::outputs; ++k)
      static_cast<Real*>(arrays.outputs)[item * Table::outputs + k] = found.at[k];
    WARPTAB_UNROLL
    for (int k = 0; k < slopes; ++k)
      static_cast<Real*>(arrays.gradients)[item * slopes + k] = found.at[Table::outputs + k];
  }
};

/// Checks a call and starts its kernel. Only the kernel that the two flags choose is compiled.
template <class Table, bool MemberForEachPoint, bool Gradients>
WARPTAB_HIDDEN void evaluate_arrays(const lookup::point_arrays& arrays, cudaStream_t stream) {
  using T = typename Table::value_type;
  const u64 count = arrays.count;
  const auto* inputs = static_cast<const typename Table::input_type*>(arrays.inputs);
  auto* outputs = static_cast<T*>(arrays.outputs);
  lookup::check_arrays(*Table::host_view().shape, arrays);
  if (count == 0) return;
  check_device_array(inputs, count * Table::inputs, "inputs", stream);
  check_device_array(outputs, count * Table::outputs, "outputs", stream);
  if (MemberForEachPoint || arrays.members != nullptr) check_device_array(arrays.members, count, "members", stream);
  if constexpr (Gradients) {
    check_device_array(static_cast<T*>(arrays.gradients), count * Table::outputs * Table::inputs, "gradients", stream);
    warptab::for_each<Table>(count, stream, gradient_lookup<Table>{arrays});
  } else {
    using body = array_lookup<Table, MemberForEachPoint>;
    const point_batches split = in_batches(count, body::batch_points, inputs, outputs, arrays.members);
    warptab::for_each<Table>(split.items, stream, body{inputs, outputs, split.batches, arrays.member, arrays.members});
  }
}

}  // namespace detail

/// Looks up `count` points, asynchronously. Both arrays are in device memory, and hold the numbers of one point
/// after another. They may be the same array if a point has as many outputs as inputs. Throws warptab::error for a
/// pointer that the GPU cannot use, or a member that the family lacks.
template <class Table>
WARPTAB_HIDDEN void evaluate(Table /*table*/, const typename Table::input_type* inputs,
                             typename Table::value_type* outputs, u64 count, cudaStream_t stream = nullptr,
                             i64 member = Table::first_member) {
  detail::evaluate_arrays<Table, false, false>({inputs, outputs, count, member}, stream);
}

/// The same with a member for each point. One that the family lacks gives the nearest that it has.
template <class Table>
WARPTAB_HIDDEN void evaluate(Table /*table*/, const int* members, const typename Table::input_type* inputs,
                             typename Table::value_type* outputs, u64 count, cudaStream_t stream = nullptr) {
  static_assert(detail::lookup::is_family<Table>, "warptab: only a family takes members");
  detail::evaluate_arrays<Table, true, false>({inputs, outputs, count, Table::first_member, members}, stream);
}

/// `evaluate`, which also writes to `gradients`: for each point and each of its outputs, the derivative by each input.
template <class Table>
WARPTAB_HIDDEN void evaluate_with_gradient(Table /*table*/, const typename Table::real* inputs,
                                           typename Table::real* outputs, typename Table::real* gradients, u64 count,
                                           cudaStream_t stream = nullptr, i64 member = Table::first_member) {
  static_assert(!detail::lookup::is_indexed<Table>, "warptab: a table that is only indexed has no gradient");
  detail::evaluate_arrays<Table, false, true>({inputs, outputs, count, member, nullptr, gradients}, stream);
}

template <class Table>
WARPTAB_HIDDEN void evaluate_with_gradient(Table /*table*/, const int* members, const typename Table::real* inputs,
                                           typename Table::real* outputs, typename Table::real* gradients, u64 count,
                                           cudaStream_t stream = nullptr) {
  static_assert(detail::lookup::is_family<Table> && !detail::lookup::is_indexed<Table>,
                "warptab: only a family that is interpolated takes members and has gradients");
  detail::evaluate_arrays<Table, true, true>({inputs, outputs, count, Table::first_member, members, gradients}, stream);
}

}  // namespace warptab
