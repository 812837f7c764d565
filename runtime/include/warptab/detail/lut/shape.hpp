// What a lookup table is, apart from its numbers.
//
// A lookup locates each input on its axis, loads records from one block of data, and combines them. A shape describes
// all three steps. In a generated header it is a constant, and every test of it folds away; the command line and
// libwarptab run the same code on a shape that is data.
#pragma once

#include <warptab/detail/lut/outside.hpp>
#include <warptab/detail/scalar.hpp>

// NVRTC takes a constexpr function for host code unless it is marked.
#define WARPTAB_CONSTEXPR WARPTAB_HOST_DEVICE constexpr

namespace warptab::detail::lookup {

using detail::scalar;
using detail::size_of;

inline constexpr int max_axes = 4;
inline constexpr int max_shapers = 3;
inline constexpr int max_packed_terms = 16;
/// What the banks of shared memory, or of the cache, serve in one pass. It is a line of the cache too.
inline constexpr u32 bank_row_bytes = 128;
/// In place of an axis: asks for the value, not for a derivative.
inline constexpr int no_derivative = -1;
/// In place of an axis: asks for the value and the derivative by every input.
inline constexpr int whole_gradient = -2;
inline constexpr int no_axis = -1;
/// A record of axis::extents holds the fields of an `extent` in their order, each in a word as wide as a real, and a
/// word of padding.
inline constexpr u32 extent_words = 6;

/// How an axis finds an input's cell, and the place t within it.
enum class spacing {
  uniform,    ///< By arithmetic alone. t runs from 0 to 1.
  geometric,  ///< The same for knots that are even in the logarithm.
  binades,    ///< From the leading bits of a float, so that cells grow with the distance from a point.
  guessed,    ///< Nearly uniform knots: arithmetic guesses the cell, and its knot settles it.
  indexed,    ///< Any knots: the leading bits of a float name a bucket, and a line through its knots is the guess.
  searched,   ///< Any knots: by bisection.
  solved,     ///< The input is one of the grid's outputs, and the result lies on this axis. See inverse.hpp.
};

/// How records become a result, and what a record holds for each output.
enum class method {
  index,       ///< The entry. Inputs are integers.
  nearest,     ///< The value at a knot.
  previous,    ///< The value at a knot, which holds until the next.
  linear,      ///< The value at a knot; see grid::gathered.
  simplex,     ///< The value at a knot. On three axes this is tetrahedral interpolation.
  hermite,     ///< The value at a knot and its 2^axes - 1 mixed derivatives, each by an axis's mean cell.
  polynomial,  ///< A cell's coefficients of the powers of each t, lowest first; the last axis varies fastest.
};

/// The kinds of grid that exist. Code for a shape that is data is compiled for each, and a header of any other kind
/// does not compile.
WARPTAB_CONSTEXPR bool is_supported(method combined_by, int axes) {
  if (combined_by == method::simplex) return axes == 3;
  if (combined_by == method::polynomial) return axes >= 1 && axes <= 3;
  return axes >= (combined_by == method::hermite ? 2 : 1) && axes <= max_axes;
}

/// Equal records in a table's data.
struct array {
  scalar type = scalar::f32;
  /// In bytes, and a multiple of 16.
  u32 offset = 0;
  u32 records = 0;
  /// Numbers in a record.
  u32 width = 1;
  /// Its place among the table's arrays that are not empty. The main values come first.
  u32 number = 0;

  WARPTAB_CONSTEXPR u32 record_bytes() const { return width * size_of(type); }
  /// A record is loaded in chunks: the most bytes, up to 16, that are always aligned.
  WARPTAB_CONSTEXPR u32 chunk_bytes() const { return (record_bytes() | 16) & (0 - (record_bytes() | 16)); }
  WARPTAB_CONSTEXPR u32 chunks() const { return record_bytes() / chunk_bytes(); }
};

// Every double below is exact in the type that the table computes in.

/// Finds an input among equal cells. Its share of the axis is u = (x - origin) scale + offset, held within [0, top].
/// The whole part of u times `cells` is its cell, and the rest is t.
struct even_cells {
  double origin = 0;
  double scale = 1;
  double offset = 0;
  double top = 1;
  double cells = 1;
};

/// Finds an input among cells that are equal in the logarithm. log_cells.hpp explains it.
struct log_cells {
  /// The bottom of the axis is 2^first_binade m, and first_rest is log m.
  int first_binade = 0;
  double first_rest = 0;
  /// Cells in a unit of the logarithm, and in a binade. The latter is the sum of two numbers.
  double in_unit = 1;
  double in_binade = 0;
  double in_binade_error = 0;
};

/// Finds an input by the leading bits of its distance from a point, d = sign x + offset. Each binade of d, the
/// numbers from one power of two to the next, is cut into 2^split equal pieces.
struct binade_cells {
  double sign = 1;
  double offset = 0;
  int split = 0;
  /// The piece that is the axis's first cell, counted from the one that holds d = 0.
  u32 first_piece = 0;

  /// Whether cells shrink towards both ends. Above `fold`, d is then `far_point` - x, and a cell's number is its
  /// piece's plus `far_cells`, modulo 2^32.
  bool folded = false;
  double fold = 0;
  double far_point = 0;
  u32 far_cells = 0;
};

/// Guesses an input's cell among uneven knots. bucket_index.hpp explains it.
struct bucket_index {
  /// Buckets are cut from the float 1 + |x - origin| scale, with 2^split of them in each binade.
  double origin = 0;
  double scale = 1;
  int split = 0;
  /// The places of the origin, which is 0 if that is the bottom of the axis, and of the top of the axis.
  u32 origin_place = 0;
  u32 top_place = 0;
  /// A line's low `slope_bits` are its slope, and its height has `fraction_bits` after the point.
  int slope_bits = 0;
  int fraction_bits = 0;
  /// Whether a search may end once it has stepped back from its guess, which is never two cells too high. A GPU then
  /// needs no branch, but every warp pays for the step, so this is set only where most warps would take it.
  bool one_step = false;
  /// The lists of knots that share the buckets.
  u32 lists = 1;
};

struct axis {
  detail::lookup::spacing spacing = spacing::uniform;
  detail::lookup::outside outside = outside::clamp;
  /// Whether distances along the axis are differences of logarithms.
  bool logarithmic = false;
  double low = 0;
  double high = 0;
  /// The axis's records, and how far apart they lie.
  u32 records = 1;
  u32 stride = 1;
  /// The last record that starts a cell. If there is one more, it belongs to the top knot alone, and is exact there.
  u32 last_cell = 0;
  /// Cells in a unit of the input, on average.
  double density = 1;

  /// For spacing::uniform and spacing::guessed.
  even_cells even;
  /// For spacing::geometric.
  log_cells geometric;
  /// For spacing::binades.
  binade_cells binades;
  /// For spacing::indexed and spacing::solved, with a line for each bucket.
  bucket_index index;
  array buckets;
  /// Empty where arithmetic alone finds the cell.
  array knots;
  /// If not 0, `knots` is the grid's own array of values, and this number of each record is its knot.
  u32 knot_column = 0;
  /// Empty, or for each member of a family the part of this axis that is its own.
  array extents;

  /// Whether t is not scaled to its cell. With knots it is then the distance from the cell's knot, which spares a load
  /// and a division. In even cells it is u, and in binades d, which spares two steps.
  bool absolute = false;
  /// In this many first cells, an absolute t is taken from the upper knot, so that it keeps every digit of an input
  /// that is just below 0.
  u32 inward_cells = 0;
  /// Of a polynomial, in this axis's t.
  int degree = 0;
};

/// What a grid computes, whatever its layout.
struct interpolant {
  detail::lookup::method method = method::linear;
  int outputs = 1;
  /// A record holds `terms` numbers for each output in turn, and then any padding.
  u32 terms = 1;
  /// Whether logarithms of the values are interpolated.
  bool logarithmic = false;
  /// Logarithmic: whether exact::exp_of_moderate serves every lookup.
  bool moderate_ratios = false;
  /// Logarithmic: whether a value is 0. The cells that touch it are interpolated without the values' logarithms.
  bool has_zeros = false;
  /// Whether a value is NaN, although values are blended.
  bool has_holes = false;
  /// For an inverse: the axis whose spacing is `solved`, and whether the output falls along it.
  int solved_axis = no_axis;
  bool falling = false;
};

/// Records on one to four axes, for each member of a family.
struct grid : interpolant {
  int inputs = 0;
  axis axes[max_axes];
  u32 member_stride = 0;
  array values;

  /// Linear: a record holds all corners of its cell along this many of the last axes.
  int gathered = 0;
  /// Linear and gathered: along the last axis it holds the slope in place of the upper value.
  bool slopes = false;
  /// Polynomial with integer `values`: the bit at which each coefficient starts. See packed_coefficient.
  u16 term_bits[max_packed_terms] = {};
};

/// What all grids of a table have in common.
struct signature {
  /// Whether the table computes in double, not float.
  bool is_double = false;
  bool family = false;
  u32 members = 1;
  u32 first_member = 0;
};

struct shape : signature {
  int inputs = 1;
  int outputs = 1;
  /// It has no inputs if the shapers' outputs are the table's own.
  grid main;
  /// If so, each input first goes through its own linear table.
  bool shaped = false;
  grid shapers[max_shapers];
};

template <class Grid, class Visit>
WARPTAB_HOST_DEVICE void for_each_array_of_grid(Grid& records, Visit& visit) {
  visit(records.values);
  WARPTAB_UNROLL
  for (int i = 0; i < 3 * records.inputs; ++i) {
    auto& along = records.axes[i / 3];
    if (i % 3 == 0 && along.knot_column != 0) continue;
    visit(i % 3 == 0 ? along.knots : i % 3 == 1 ? along.buckets : along.extents);
  }
}

/// Calls `visit` on each array of a shape, empty ones included. The main values come first.
template <class Shape, class Visit>
WARPTAB_HOST_DEVICE void for_each_array(Shape& table, Visit visit) {
  for_each_array_of_grid(table.main, visit);
  if (!table.shaped) return;
  // Apart from the main grid, or nvcc finds the loop too large to unroll, and the staging needs local memory.
  WARPTAB_UNROLL
  for (int input = 0; input < max_shapers; ++input) {
    if (input < table.inputs) for_each_array_of_grid(table.shapers[input], visit);
  }
}

}  // namespace warptab::detail::lookup
