// What every lookup of an array checks before it writes.
#pragma once

#include <warptab/detail/lut/shape.hpp>
#include <warptab/error.hpp>

namespace warptab::detail::lookup {

/// What a lookup gives.
inline scalar output_type(const shape& table) {
  if (table.main.method == method::index && table.main.values.type != scalar::f16) return table.main.values.type;
  return table.is_double ? scalar::f64 : scalar::f32;
}

inline scalar input_type(const shape& table) {
  return table.main.method == method::index ? scalar::i32 : output_type(table);
}

// A table that is named `family` or `indexed` hides its own constant of that name, so these ask its shape.
template <class Table>
inline constexpr bool is_family = Table::lookup_plan::direct::describe().family;
template <class Table>
inline constexpr bool is_indexed = Table::lookup_plan::direct::describe().main.method == method::index;

/// The arrays of one call. Each holds the numbers of one point after another.
struct point_arrays {
  const void* inputs;
  void* outputs;
  u64 count;
  /// The member of every point, unless `members` gives each its own.
  i64 member;
  const int* members = nullptr;
  /// If not null, it gets each output's derivative by each input.
  void* gradients = nullptr;
};

/// Whether two arrays share a byte. A null one is refused elsewhere.
inline bool overlap(const void* one, u64 one_bytes, const void* other, u64 other_bytes) {
  const u64 distance = reinterpret_cast<u64>(other) - reinterpret_cast<u64>(one);
  return one != nullptr && other != nullptr && (distance < one_bytes || 0 - distance < other_bytes);
}

/// Throws for a member that the family lacks, a size that overflows, or results that would overwrite something.
inline void check_arrays(const shape& table, const point_arrays& arrays) {
  const auto [inputs, outputs, count, member, members, gradients] = arrays;
  if (members == nullptr && (member < table.first_member || member - table.first_member >= table.members)) {
    throw error(status::out_of_range, "the table has no member %lld; its members are %u to %u",
                static_cast<long long>(member), table.first_member, table.first_member + table.members - 1);
  }
  detail::require(members == nullptr || table.family, status::invalid_argument,
                  "the table is no family, so it takes no members");
  detail::require(gradients == nullptr || table.main.method != method::index, status::invalid_argument,
                  "a table that is only indexed has no gradient");
  const u64 input_bytes = u64{size_of(input_type(table))} * table.inputs;
  const u64 output_bytes = u64{size_of(output_type(table))} * table.outputs;
  const u64 gradient_bytes = gradients == nullptr ? 0 : output_bytes * table.inputs;
  detail::require(count <= (~u64{0} >> 1) / (input_bytes + output_bytes + gradient_bytes), status::invalid_argument,
                  "the size of %llu points overflows", count);
  const auto overwrites = [&arrays](const void* written, u64 row_bytes, const void* read, u64 read_row_bytes) {
    const bool in_place = written == read && row_bytes == read_row_bytes;
    return !in_place && overlap(written, arrays.count * row_bytes, read, arrays.count * read_row_bytes);
  };
  detail::require(!overwrites(outputs, output_bytes, inputs, input_bytes), status::invalid_argument,
                  "inputs and outputs overlap; pass separate arrays, or the same one for rows of the same size");
  const bool apart = !overwrites(gradients, gradient_bytes, inputs, input_bytes) &&
                     !overlap(gradients, count * gradient_bytes, outputs, count * output_bytes) &&
                     !overlap(gradients, count * gradient_bytes, members, count * sizeof(int)) &&
                     !overlap(outputs, count * output_bytes, members, count * sizeof(int));
  detail::require(apart, status::invalid_argument,
                  "the gradients or the members overlap another array; pass separate ones");
}

/// For the calls that cannot do without an array that is otherwise optional.
inline void require_array(const void* array, u64 count, const char* name) {
  if (array == nullptr && count != 0) throw error(status::invalid_argument, "%s is null", name);
}

}  // namespace warptab::detail::lookup
