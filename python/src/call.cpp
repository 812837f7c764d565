#include "call.hpp"

#include <fmt/format.h>

#include <bit>

#include <algorithm>
#include "base/diagnostic.hpp"

namespace warptab::python {
namespace {

scalar type_of(const Argument& argument) {
  if (const auto* array = std::get_if<Array>(&argument)) return array->type;
  return std::holds_alternative<double>(argument) ? scalar::f64 : scalar::i64;
}

operand operand_of(const Argument& argument) {
  if (const auto* array = std::get_if<Array>(&argument)) return {array->data};
  const auto* real = std::get_if<double>(&argument);
  return {nullptr, real != nullptr ? std::bit_cast<u64>(*real) : static_cast<u64>(std::get<i64>(argument))};
}

/// An argument's stride along a subscript of the call, which is counted from the last.
i64 stride_of(const Argument& argument, std::size_t subscript, i64 extent) {
  const auto* array = std::get_if<Array>(&argument);
  if (array == nullptr || subscript >= array->extents.size()) return 0;
  const std::size_t own = array->extents.size() - 1 - subscript;
  if (array->extents[own] == 1) return 0;
  if (array->extents[own] != extent) fail({}, "the arrays do not broadcast to one shape");
  return array->strides[own];
}

/// Adds the next slower subscript, or joins it to the last if every operand just goes on along it.
void add_subscript(operands& all, i64 extent, std::span<const i64> strides) {
  const int last = all.rank - 1;
  bool goes_on = all.rank > 0;
  for (std::size_t i = 0; goes_on && i < strides.size(); ++i) {
    goes_on = strides[i] == all.at[i].strides[last] * static_cast<i64>(all.extents[last]);
  }
  if (goes_on) {
    all.extents[last] *= extent;
    return;
  }
  if (all.rank == most_subscripts) {
    fail({}, "the arrays have more than {} subscripts with strides of their own; pass contiguous copies",
         most_subscripts);
  }
  all.extents[all.rank] = extent;
  for (std::size_t i = 0; i < strides.size(); ++i) all.at[i].strides[all.rank] = strides[i];
  ++all.rank;
}

void check_results(const Array& results, scalar type, u64 size) {
  if (results.type != type) {
    throw WrongType(fmt::format("out holds {}, but the table gives {}", dtype_name(results.type), dtype_name(type)));
  }
  if (results.size() != size) fail({}, "out holds {} numbers, but the call gives {}", results.size(), size);
}

}  // namespace

Call::Call(const Signature& table, std::span<const Argument> arguments, std::span<const i64> shape,
           const Array& results, const std::optional<Array>& slopes)
    : device(results.device), values(results.data), gradients(slopes ? slopes->data : nullptr) {
  if (std::ssize(arguments) != table.inputs + (table.family ? 1 : 0)) fail({}, "the number of arguments is wrong");
  for (const Argument& argument : arguments) {
    const bool is_member = table.family && types.empty();
    if ((is_member || table.indexed) && detail::all_scalars::is_real(type_of(argument))) {
      throw WrongType(fmt::format("{} is an integer, not {}",
                                  is_member ? "a family's member" : "an index of this table",
                                  dtype_name(type_of(argument))));
    }
    if (const auto* array = std::get_if<Array>(&argument); array != nullptr && array->device != device) {
      fail({}, "one array is on {} and another on {}; move them to one device", device_name(device),
           device_name(array->device));
    }
    all.at[types.size()] = operand_of(argument);
    types.push_back(type_of(argument));
  }
  i64 strides[most_operands] = {};
  for (std::size_t subscript = 0; subscript < shape.size(); ++subscript) {
    const i64 extent = shape[shape.size() - 1 - subscript];
    for (std::size_t i = 0; i < arguments.size(); ++i) strides[i] = stride_of(arguments[i], subscript, extent);
    if (extent > 1) add_subscript(all, extent, std::span(strides).first(arguments.size()));
    count *= extent;
  }
  if (all.rank == 0) add_subscript(all, 1, {});
  check_results(results, table.result, count * table.outputs);
  if (slopes) check_results(*slopes, table.result, count * table.outputs * table.inputs);
}

bool Call::is_packed(int first, scalar type) const {
  const i64 inputs = std::ssize(types) - first;
  for (i64 input = 0; input < inputs; ++input) {
    const operand& from = all.at[first + input];
    const u64 distance = reinterpret_cast<u64>(from.data) - reinterpret_cast<u64>(all.at[first].data);
    if (types[first + input] != type || from.strides[0] != inputs) return false;
    if (distance != static_cast<u64>(input) * size_of(type)) return false;
  }
  return all.rank == 1;
}

bool can_write_to(const Array& results, std::span<const Argument> arguments) {
  const auto is_overwritten = [&](const Argument& argument) {
    const auto* array = std::get_if<Array>(&argument);
    return array != nullptr && array->may_overlap(results);
  };
  return results.size() == 0 || (results.is_contiguous() && std::ranges::none_of(arguments, is_overwritten));
}

}  // namespace warptab::python
