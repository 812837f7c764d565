// The kernels of warptab.Table. They are those of warptab::for_each, but take the table's data as an argument, so that
// one compilation serves every table of a shape.
#pragma once

#include <warptab/detail/lut/array_lookup.hpp>
#include <warptab/distribution.hpp>
#include <warptab/lut.hpp>

#include "arguments.hpp"

namespace warptab::python {

template <class Form>
struct one_source {
  detail::lookup::memory_for<Form> memory;

  template <class Job, class... Arguments>
  __device__ __forceinline__ auto apply(Arguments... arguments) const {
    return Job::run(memory, arguments...);
  }
};

/// A table that is compiled for one of its plan's forms. A generated table holds the code of all of them, which would
/// take several times as long to compile, and here the host has chosen before it compiles.
template <class Plan, class Form>
struct one_form : detail::lookup::accessor<Form, one_source<Form>> {
  using detail::lookup::accessor<Form, one_source<Form>>::accessor;
};

}  // namespace warptab::python

template <class Plan, class Form>
struct warptab::detail::staging<warptab::python::one_form<Plan, Form>> {
  using object = python::one_form<Plan, Form>;
  using view = const python::table_launch*;
  static constexpr bool may_use_shared = Form::held_in == storage::shared;
  static constexpr int option_count = 1;

  template <bool Usual>
  __device__ __forceinline__ static void fill(view launch, unsigned char* shared, thread_team team) {
    lookup::shared_memory<Form>::fill(handles_of(launch), place_of(launch), shared, team);
  }

  template <bool Usual, bool AnyShared>
  __device__ __forceinline__ static object attach(view launch, [[maybe_unused]] unsigned char* shared, thread_team) {
    if constexpr (may_use_shared) {
      return object({lookup::shared_memory<Form>(handles_of(launch), place_of(launch), shared)});
    } else {
      return object({lookup::global_memory<Form>(handles_of(launch))});
    }
  }

 private:
  __device__ __forceinline__ static lookup::handles<true> handles_of(view launch) { return {launch->data}; }

  /// Where no option has copies, the compiler learns so, and the stride between records becomes a constant.
  __device__ __forceinline__ static auto place_of(view launch) {
    auto place = launch->place;
    constexpr int options = sizeof Plan::options / sizeof Plan::options[0];
    if constexpr (!lookup::has_copies<Plan, first_indexes<options>>) place.arrays[0].copies = 1;
    return place;
  }
};

namespace warptab::python {

template <class Table, class Body>
__device__ __forceinline__ void for_each_item(const table_launch& launch, Body body) {
  const detail::table_set<Table> set{{{{&launch, 0}}}, 0, launch.table_bytes};
  detail::for_own_items(launch.items, launch.order, body, set.template stage<true>());
}

/// For a contiguous array of the table's own type.
template <class Table>
__global__ void packed_kernel(const __grid_constant__ table_launch launch, const typename Table::input_type* inputs,
                              typename Table::value_type* outputs, u64 batches, i64 member) {
  for_each_item<Table>(launch, detail::array_lookup<Table, false>{inputs, outputs, batches, member, nullptr});
}

template <class Element>
__device__ __forceinline__ auto element_of(const operands& all, int which, u64 point) {
  const operand& from = all.at[which];
  if constexpr (sizeof(Element) == sizeof from.number) {
    if (from.data == nullptr) return detail::bit_cast<Element>(from.number);
  }
  const Element element = static_cast<const Element*>(from.data)[all.offset_of(which, point)];
  if constexpr (detail::is_same<Element, half_bits>) {
    return exact::from_half(element.bits);
  } else {
    return element;
  }
}

template <class Table, bool Gradients, class... Element>
struct strided_lookup {
  using T = typename Table::value_type;

  const operands& all;
  T* outputs;
  T* gradients;

  __device__ __forceinline__ void operator()(u64 point, const staged<Table>& table) const {
    look_up(point, table, detail::first_indexes<sizeof...(Element)>{});
  }

  template <int... Which>
  __device__ __forceinline__ void look_up(u64 point, const staged<Table>& table, detail::indexes<Which...>) const {
    constexpr int slopes = Gradients ? Table::outputs * Table::inputs : 0;
    using numbers = exact::record<T, Table::outputs + slopes>;
    numbers found;
    if constexpr (Gradients) {
      found = detail::bit_cast<numbers>(table.with_gradient(element_of<Element>(all, Which, point)...));
      WARPTAB_UNROLL
      for (int k = 0; k < slopes; ++k) gradients[point * slopes + k] = found.at[Table::outputs + k];
    } else {
      found = detail::bit_cast<numbers>(table(element_of<Element>(all, Which, point)...));
    }
    WARPTAB_UNROLL
    for (int k = 0; k < Table::outputs; ++k) outputs[point * Table::outputs + k] = found.at[k];
  }
};

/// For any operands. `Element` is the type of each.
template <class Table, bool Gradients, class... Element>
__global__ void strided_kernel(const __grid_constant__ table_launch launch, const __grid_constant__ operands all,
                               typename Table::value_type* outputs, typename Table::value_type* gradients) {
  for_each_item<Table>(launch, strided_lookup<Table, Gradients, Element...>{all, outputs, gradients});
}

template <class Law, class Element>
struct strided_quantile {
  const operands& all;
  typename Law::value_type* draws;

  __device__ __forceinline__ void operator()(u64 point) const {
    auto u = element_of<Element>(all, 0, point);
    draws[point] = Law{}(static_cast<uniform_for<decltype(u)>>(u));
  }
};

template <class Law, class Element>
__global__ void quantile_kernel(u64 count, detail::item_order order, const __grid_constant__ operands all,
                                typename Law::value_type* draws) {
  strided_quantile<Law, Element> body{all, draws};
  detail::for_own_items(count, order, body, detail::tuple<>{});
}

}  // namespace warptab::python
