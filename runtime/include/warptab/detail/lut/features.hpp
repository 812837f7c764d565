// Which of the runtime's branches a table can take.
//
// A constant shape would fold the others away too, but only after nvcc had inlined them all, which takes it seconds
// for each call. These let `if constexpr` drop them first.
#pragma once

#include <warptab/detail/lut/shape.hpp>

namespace warptab::detail::lookup {

/// Whether a grid has holes, zeros among logarithms, or an outside rule that acts after interpolation.
WARPTAB_CONSTEXPR bool has_special_cases(const grid& records) {
  for (int input = 0; input < records.inputs; ++input) {
    if (records.axes[input].outside == outside::zero || records.axes[input].outside == outside::tangent) return true;
  }
  return records.has_holes || records.has_zeros;
}

/// The default is everything, as a shape that is known only at run time needs.
struct features {
  /// Sets of bits: one for each type of values, and for each spacing.
  u32 types = ~0U;
  u32 spacings = ~0U;
  /// The sum of the different sizes of chunk.
  u32 chunk_sizes = 31;
  bool logarithms = true;
  bool wraps = true;
  bool gathered = true;
  bool separate_ends = true;
  /// See has_special_cases.
  bool special_cases = true;
  bool own_knots = true;
  /// How many arrays are not empty.
  int arrays = 0;
  /// The degree of the main grid's polynomials on every axis, or 0. nvcc unrolls Horner's rule only for a constant.
  int degree = 0;
  /// The outputs of a table without shapers, or 0. If nvcc learns this late, it leaves the results in local memory.
  int outputs = 0;
  /// grid::term_bits again, four to a word, or zeros. nvcc does not fold an array that an unrolled loop indexes.
  u64 term_bits[max_packed_terms / 4] = {};
  /// The main grid's, for the same reason.
  int solved_axis = no_axis;

  WARPTAB_CONSTEXPR bool has(scalar type) const { return (types >> static_cast<u32>(type)) % 2 == 1; }
  WARPTAB_CONSTEXPR bool has(spacing kind) const { return (spacings >> static_cast<u32>(kind)) % 2 == 1; }

  WARPTAB_CONSTEXPR void add(const array& part) {
    if (part.records == 0) return;
    chunk_sizes |= part.chunk_bytes();
    ++arrays;
  }

  WARPTAB_CONSTEXPR void add(const grid& records) {
    if (records.inputs == 0) return;
    types |= 1U << static_cast<u32>(records.values.type);
    (records.gathered != 0 ? gathered : separate_ends) = true;
    logarithms = logarithms || records.logarithmic;
    special_cases = special_cases || has_special_cases(records);
    add(records.values);
    for (int input = 0; input < records.inputs; ++input) {
      const axis& along = records.axes[input];
      spacings |= 1U << static_cast<u32>(along.spacing);
      wraps = wraps || along.outside == outside::wrap;
      logarithms = logarithms || along.logarithmic;
      own_knots = own_knots || along.extents.records != 0;
      if (along.knot_column == 0) add(along.knots);
      add(along.buckets);
      add(along.extents);
    }
  }
};

WARPTAB_CONSTEXPR features features_in(const shape& table) {
  features found{0, 0, 0, false, false, false, false, false, false};
  found.solved_axis = table.main.solved_axis;
  found.add(table.main);
  found.outputs = table.shaped ? 0 : table.main.outputs;
  found.degree = table.main.axes[0].degree;
  for (int input = 1; input < table.main.inputs; ++input) {
    if (table.main.axes[input].degree != found.degree) found.degree = 0;
  }
  for (int term = 0; term < max_packed_terms; ++term) {
    found.term_bits[term / 4] |= u64{table.main.term_bits[term]} << term % 4 * 16;
  }
  for (const grid& shaper : table.shapers) found.add(shaper);
  return found;
}

/// What the tables behind a Memory can need.
template <class Memory, class = void>
struct features_of {
  static constexpr features value{};
};

}  // namespace warptab::detail::lookup
