// Fills and array lookups on the CPU, with the bits that the accessors and the GPU give. Link warptab::runtime.
//
// Any number of threads may call these at once. Each checks its arguments first, and throws warptab::error.
#pragma once

#include <type_traits>
#include <warptab/detail/lut/arrays.hpp>
#include <warptab/detail/lut/view.hpp>
#include <warptab/detail/sobol/buffer.hpp>

namespace warptab {
namespace cpu {

/// An instruction set. It changes the speed and never the result.
enum class target : u8 { best, scalar, avx2, avx512, neon };

/// The fastest that this processor supports.
target best_target();
bool supports(target wanted);
const char* name_of(target wanted);

struct options {
  /// The most threads to use, the caller's included; 0 means one for each core. Small jobs use fewer.
  unsigned threads = 1;
  cpu::target target = target::best;
};

}  // namespace cpu

namespace detail {

enum class value_kind : u8 { word32, word64, uniform_float, uniform_double, normal_float, normal_double };

template <class Real>
constexpr value_kind real_kind(bool normal) {
  if (is_same<Real, float>) return normal ? value_kind::normal_float : value_kind::uniform_float;
  return normal ? value_kind::normal_double : value_kind::uniform_double;
}

/// table.view(), without the copy where there can be none: it takes as long as a short fill.
template <class Table>
decltype(auto) view_of(const Table& table) {
  using view = sobol_view<typename Table::word_type>;
  if constexpr (is_same<Table, view>) {
    return table;
  } else if constexpr (std::is_empty_v<Table>) {
    static const view kept = table.view();
    return static_cast<const view&>(kept);
  } else {
    return table.view();
  }
}

void fill_on_cpu(const sobol_view<u32>& table, value_kind kind, void* buffer, range points, buffer_layout layout,
                 cpu::options how);
void fill_on_cpu(const sobol_view<u64>& table, value_kind kind, void* buffer, range points, buffer_layout layout,
                 cpu::options how);

/// The arrays hold the table's own types.
void evaluate_on_cpu(lookup::view table, const lookup::point_arrays& arrays, cpu::options how);

}  // namespace detail

namespace cpu {

/// Writes words to a buffer of 32 or 64-bit integers. A buffer of floats or doubles gets normals if the table's
/// `output` is a normal, and otherwise uniforms. `table` is a generated table, a scrambled one or a sobol_view.
/// On one thread, a fill allocates nothing and takes under 100 KB of stack.
template <class Table, class T>
void fill(const Table& table, T* buffer, range points, buffer_layout layout = {}, options how = {}) {
  if constexpr (detail::accepts_values<Table, T>()) {
    auto kind = sizeof(T) == 4 ? detail::value_kind::word32 : detail::value_kind::word64;
    if constexpr (detail::is_real<T>) kind = detail::real_kind<T>(detail::is_normal(table.rules().output));
    detail::fill_on_cpu(detail::view_of(table), kind, buffer, points, layout, how);
  }
}

template <class Table, class Real>
void fill_uniform(const Table& table, Real* buffer, range points, buffer_layout layout = {}, options how = {}) {
  if constexpr (detail::accepts_reals<Table, Real>()) {
    detail::fill_on_cpu(detail::view_of(table), detail::real_kind<Real>(false), buffer, points, layout, how);
  }
}

template <class Table, class Real>
void fill_normal(const Table& table, Real* buffer, range points, buffer_layout layout = {}, options how = {}) {
  if constexpr (detail::accepts_reals<Table, Real>()) {
    detail::fill_on_cpu(detail::view_of(table), detail::real_kind<Real>(true), buffer, points, layout, how);
  }
}

/// Looks up `count` points in a generated table. The arrays hold the numbers of one point after another. They may be
/// the same array if a point has as many outputs as inputs.
template <class Table>
void evaluate(Table /*table*/, const typename Table::input_type* inputs, typename Table::value_type* outputs, u64 count,
              options how = {}, i64 member = Table::first_member) {
  detail::evaluate_on_cpu(Table::host_view(), {inputs, outputs, count, member}, how);
}

/// The same with a member for each point. One that the family lacks gives the nearest that it has.
template <class Table>
void evaluate(Table /*table*/, const int* members, const typename Table::input_type* inputs,
              typename Table::value_type* outputs, u64 count, options how = {}) {
  static_assert(detail::lookup::is_family<Table>, "warptab: only a family takes members");
  detail::lookup::require_array(members, count, "members");
  detail::evaluate_on_cpu(Table::host_view(), {inputs, outputs, count, Table::first_member, members}, how);
}

/// `evaluate`, which also writes to `gradients`: for each point and each of its outputs, the derivative by each input.
template <class Table>
void evaluate_with_gradient(Table /*table*/, const typename Table::real* inputs, typename Table::real* outputs,
                            typename Table::real* gradients, u64 count, options how = {},
                            i64 member = Table::first_member) {
  static_assert(!detail::lookup::is_indexed<Table>, "warptab: a table that is only indexed has no gradient");
  detail::lookup::require_array(gradients, count, "gradients");
  detail::evaluate_on_cpu(Table::host_view(), {inputs, outputs, count, member, nullptr, gradients}, how);
}

template <class Table>
void evaluate_with_gradient(Table /*table*/, const int* members, const typename Table::real* inputs,
                            typename Table::real* outputs, typename Table::real* gradients, u64 count,
                            options how = {}) {
  static_assert(detail::lookup::is_family<Table> && !detail::lookup::is_indexed<Table>,
                "warptab: only a family that is interpolated takes members and has gradients");
  detail::lookup::require_array(members, count, "members");
  detail::lookup::require_array(gradients, count, "gradients");
  detail::evaluate_on_cpu(Table::host_view(), {inputs, outputs, count, Table::first_member, members, gradients}, how);
}

}  // namespace cpu
}  // namespace warptab
