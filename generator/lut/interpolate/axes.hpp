// Chooses how an axis finds an input's cell. Every choice is tried on the runtime's own code.
//
// Knots are tried with the cheapest way first. Those that are even to within rounding, such as 0, 0.1, 0.2, need only a
// multiplication, and are not stored; nor are those of a log axis that are even in the logarithm. Those that are nearly
// even, such as 0, 0.33, 0.67, 1, are stored, and a multiplication guesses the cell or the one after it. Any others
// are searched, which a layout may speed up with a bucket index.
#pragma once

#include <algorithm>
#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "base/lookup_names.hpp"
#include "lut/interpolate/bucket_index.hpp"

namespace warptab::lut {

/// Where one member's knots lie on an axis that holds each member's own. See lookup::extent.
struct MemberExtent {
  double low;
  double high;
  std::uint32_t first;
  std::uint32_t last_knot;
  std::uint32_t last_cell;
};

struct GridAxis {
  /// Strides and arrays are left to the layout, which may also index an axis that is searched.
  lookup::axis shape;
  /// Rounded to the type that the table computes in. Empty for uniform axes and binades.
  std::vector<double> knots;
  /// Empty if the members share their knots.
  std::vector<MemberExtent> extents;
  /// What bucket_index() has found, by the most buckets allowed. A plan asks for each many times.
  mutable std::map<std::uint32_t, BucketIndex> indexes;

  /// Whether a record has a next one in its own member.
  bool has_next(std::uint32_t record) const {
    if (record + 1 >= shape.records) return false;
    return extents.empty() || !std::ranges::binary_search(extents, record + 1, {}, &MemberExtent::first);
  }
};

/// The nearest float, or the number itself in a table of doubles.
inline double rounded(double value, bool is_double) { return is_double ? value : static_cast<float>(value); }

/// The next number of the table's type, below or above.
double next_real(double value, bool is_double, bool upward);

/// The quickest axis that is right for these knots, with a record for each. t is the share of the cell.
/// Without `exact_cells`, an input within a rounding of a knot may be found on its other side.
GridAxis sampled_axis(std::span<const double> knots, bool is_double, bool logarithmic, bool exact_cells = false);

/// The same, but it keeps its knots even if arithmetic could find them.
GridAxis searched_axis(std::span<const double> knots, bool is_double, bool logarithmic = false);

/// For polynomial pieces: a record for each of `cells` equal cells, with t in [0, 1].
GridAxis uniform_pieces(double low, double high, std::uint32_t cells, bool is_double);

/// For polynomial pieces: a record for each knot but the last, with t = x - knot.
GridAxis searched_pieces(std::span<const double> knots, bool is_double);

/// For polynomial pieces: 2^split records for each binade of |x - origin|, which lies outside (low, high).
/// t is that of detail::place_in_binade.
GridAxis binade_pieces(double low, double high, double origin, int split, bool is_double);

struct Place {
  std::uint32_t cell;
  double t;
};

/// Where the runtime finds x, after clamping.
Place locate(const GridAxis& axis, bool is_double, double x);

/// The index for a searched axis that leaves the least to search, in `bytes_a_knot` as Layout counts them.
const BucketIndex& bucket_index(const GridAxis& axis, bool is_double, double bytes_a_knot);

/// Gives an axis an index for all of its layouts, with lines for each of several lists of knots.
void index_lists(GridAxis& axis, std::span<const KnotList> lists, bool is_double);

/// The shape of a searched axis with that index.
lookup::axis indexed_shape(const GridAxis& axis, bool is_double, double bytes_a_knot);

/// The index of a shape of this axis that has buckets.
const BucketIndex& index_behind(const GridAxis& axis, const lookup::axis& indexed);

}  // namespace warptab::lut
