// What a lookup table is, apart from its numbers.
//
// A lookup locates each input on its axis, loads records from one block of data, and combines them. A shape describes
// all three steps. In a generated header it is a constant, and every test of it folds away; the command line and
// libwarptab run the same code on a shape that is data.
#pragma once

#include <warptab/config.hpp>

// NVRTC takes a constexpr function for host code unless it is marked.
#define WARPTAB_CONSTEXPR WARPTAB_HOST_DEVICE constexpr

namespace warptab::lookup {

inline constexpr int max_axes = 4;
inline constexpr int max_shapers = 3;
inline constexpr int max_packed_terms = 16;
/// In place of an axis: asks for the value, not for a derivative.
inline constexpr int no_derivative = -1;

/// In the order of the `type` key.
enum class scalar { f32, f64, f16, i8, u8, i16, u16, i32, u32, i64, u64 };

/// In the order of the `outside` key.
enum class outside { clamp, extrapolate, wrap, nan };

/// How an axis finds an input's cell, and the place t within it.
enum class spacing {
  uniform,   ///< By arithmetic alone. t runs from 0 to 1.
  binades,   ///< From the leading bits of a float, so that cells grow with the distance from a point.
  guessed,   ///< Nearly uniform knots: by arithmetic, then one comparison if the input is close to a knot.
  indexed,   ///< Any knots: the leading bits of a float name a bucket, which lists the few knots in it.
  searched,  ///< Any knots: by bisection.
};

/// How records become a result, and what a record holds for each output.
enum class method {
  index,       ///< The entry. Inputs are integers.
  nearest,     ///< The value at a knot.
  linear,      ///< The value at a knot; see grid::gathered.
  simplex,     ///< The value at a knot. On three axes this is tetrahedral interpolation.
  hermite,     ///< The value at a knot and its 2^axes - 1 mixed derivatives, each by an axis's mean cell.
  polynomial,  ///< A cell's coefficients of the powers of each t, lowest first; the last axis varies fastest.
};

WARPTAB_CONSTEXPR u32 size_of(scalar type) {
  if (type == scalar::f64 || type >= scalar::i64) return 8;
  if (type == scalar::f32 || type >= scalar::i32) return 4;
  return type == scalar::i8 || type == scalar::u8 ? 1 : 2;
}

/// Equal records in a table's data.
struct array {
  scalar type = scalar::f32;
  /// In bytes, and a multiple of 16.
  u32 offset = 0;
  u32 records = 0;
  /// Numbers in a record.
  u32 width = 1;

  /// How many of the first records a block keeps in shared memory, how many times over, and from which byte.
  u32 staged = 0;
  u32 copies = 1;
  u32 staged_offset = 0;

  WARPTAB_CONSTEXPR u32 record_bytes() const { return width * size_of(type); }
  /// A record is loaded in chunks: the most bytes, up to 16, that are always aligned.
  WARPTAB_CONSTEXPR u32 chunk_bytes() const { return (record_bytes() | 16) & (0 - (record_bytes() | 16)); }
  WARPTAB_CONSTEXPR u32 chunks() const { return record_bytes() / chunk_bytes(); }
  /// The room for a staged chunk. Copies must not share a bank, which is 4 bytes wide.
  WARPTAB_CONSTEXPR u32 slot_bytes() const { return copies > 1 && chunk_bytes() < 4 ? 4 : chunk_bytes(); }
  WARPTAB_CONSTEXPR u32 staged_bytes() const { return (staged * chunks() * copies * slot_bytes() + 15) / 16 * 16; }
  /// Whether a lane that shares its copy with one other can still avoid every bank conflict when it reads two
  /// neighbouring records: one of the two lanes takes the even record first, and the other the odd.
  WARPTAB_CONSTEXPR bool alternates() const { return copies * slot_bytes() == 64; }
};

/// Every double here is exact in the type that the table computes in.
struct axis {
  lookup::spacing spacing = spacing::uniform;
  double low = 0;
  double high = 0;
  /// The axis's records, and how far apart they lie.
  u32 records = 1;
  u32 stride = 1;
  /// The last record that starts a cell. If there is one more, it belongs to the top knot alone, and is exact there.
  u32 last_cell = 0;
  /// Cells in a unit of the input, on average.
  double density = 1;

  /// Uniform and guessed: u = (x - origin) scale + offset, held within [0, top], and the place is u cells.
  /// Binades and indexed: the float is x scale + offset.
  double origin = 0;
  double scale = 1;
  double offset = 0;
  double top = 1;
  double cells = 1;
  /// Guessed: from this t up, the input may lie in the next cell.
  double doubt = 1;
  /// Binades and indexed: a binade has 2^split pieces, and the axis starts at this one.
  int split = 0;
  u32 first_piece = 0;
  /// Binades that shrink towards both ends: above `fold` the float is `mirror` - x, and a record's number is its
  /// piece's plus `mirror_records`, modulo 2^32.
  bool folded = false;
  double fold = 0;
  double mirror = 0;
  u32 mirror_records = 0;

  array knots;
  /// Each is 4 times its lowest cell, plus the number of knots in it, up to 2. One more marks the end.
  array buckets;
  /// Unless 0, buckets are finest at `origin`, where this one starts, and the float is |x - origin| + offset.
  u32 middle = 0;
  /// Whether any bucket holds several knots.
  bool crowded = false;
  /// With knots: whether distances are differences of logarithms.
  bool logarithmic = false;
  /// Whether t is not scaled to its cell. With knots it is then the distance from the cell's knot, which spares a load
  /// and a division. On a uniform axis of polynomials it is u, and in binades the float, which spares two steps.
  bool absolute = false;
  /// In this many first cells, an absolute t is taken from the upper knot, so that it keeps every digit of an input
  /// that is just below 0.
  u32 inward_cells = 0;

  /// Of a polynomial, in this axis's t.
  int degree = 0;
};

/// Records on one to four axes, for each member of a family.
struct grid {
  lookup::method method = method::linear;
  lookup::outside outside = outside::clamp;
  int inputs = 0;
  int outputs = 1;
  axis axes[max_axes];
  u32 member_stride = 0;
  /// A record holds `terms` numbers for each output in turn, and then any padding.
  array values;
  u32 terms = 1;

  /// Linear: a record holds all corners of its cell along this many of the last axes.
  int gathered = 0;
  /// Linear and gathered: along the last axis it holds the slope in place of the upper value.
  bool slopes = false;
  /// Linear: logarithms of the values are interpolated.
  bool logarithmic = false;
  /// Polynomial with integer `values`: the bit at which each coefficient starts. See packed_coefficient.
  u16 term_bits[max_packed_terms] = {};
};

struct shape {
  /// Whether the table computes in double, not float.
  bool is_double = false;
  int inputs = 1;
  int outputs = 1;
  bool family = false;
  u32 members = 1;
  u32 first_member = 0;
  /// It has no inputs if the shapers' outputs are the table's own.
  grid main;
  /// If so, each input first goes through its own linear table.
  bool shaped = false;
  grid shapers[max_shapers];
  u32 shared_bytes = 0;
};

/// Calls `visit` on each array of a shape, empty ones included. The main values come first.
template <class Shape, class Visit>
WARPTAB_HOST_DEVICE void for_each_array(Shape& table, Visit visit) {
  WARPTAB_UNROLL
  for (int part = 0; part <= (table.shaped ? table.inputs : 0); ++part) {
    auto& records = part == 0 ? table.main : table.shapers[part - 1];
    visit(records.values);
    WARPTAB_UNROLL
    for (int i = 0; i < 2 * records.inputs; ++i) {
      visit(i % 2 == 0 ? records.axes[i / 2].knots : records.axes[i / 2].buckets);
    }
  }
}

}  // namespace warptab::lookup
