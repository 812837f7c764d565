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

/// Throws for a member that the family lacks, a size that overflows, or outputs that would overwrite unread inputs.
inline void check_arrays(const shape& table, const void* inputs, const void* outputs, u64 count, i64 member) {
  if (member < table.first_member || member - table.first_member >= table.members) {
    throw error(status::out_of_range, "the table has no member %lld; its members are %u to %u",
                static_cast<long long>(member), table.first_member, table.first_member + table.members - 1);
  }
  const u64 input_bytes = u64{size_of(input_type(table))} * table.inputs;
  const u64 output_bytes = u64{size_of(output_type(table))} * table.outputs;
  detail::require(count <= (~u64{0} >> 1) / (input_bytes + output_bytes), status::invalid_argument,
                  "the size of %llu points overflows", count);
  const u64 distance = reinterpret_cast<u64>(outputs) - reinterpret_cast<u64>(inputs);
  const bool apart = distance >= count * input_bytes && 0 - distance >= count * output_bytes;
  detail::require(apart || inputs == nullptr || (distance == 0 && input_bytes == output_bytes),
                  status::invalid_argument,
                  "inputs and outputs overlap; pass separate arrays, or the same one for rows of the same size");
}

}  // namespace warptab::detail::lookup
