// Chooses how an axis finds an input's cell. Every choice is tried on the runtime's own code.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "base/lookup_names.hpp"
#include "lut/interpolate/bucket_index.hpp"

namespace warptab::lut {

struct GridAxis {
  /// Strides and arrays are left to the layout, which may also index an axis that is searched.
  lookup::axis shape;
  /// Rounded to the type that the table computes in. Empty for uniform axes and binades.
  std::vector<double> knots;
  /// What bucket_index() has found, by the most buckets allowed. A plan asks for each many times.
  mutable std::map<std::uint32_t, BucketIndex> indexes;
};

/// The nearest float, or the number itself in a table of doubles.
inline double rounded(double value, bool is_double) { return is_double ? value : static_cast<float>(value); }

/// The next number of the table's type, below or above.
double next_real(double value, bool is_double, bool upward);

/// The quickest axis that is right for these knots, with a record for each. t is the share of the cell.
GridAxis sampled_axis(std::span<const double> knots, bool is_double, bool logarithmic);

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

/// The shape of a searched axis with that index.
lookup::axis indexed_shape(const GridAxis& axis, bool is_double, double bytes_a_knot);

/// The index that bucket_index() gave for an indexed shape of this axis.
const BucketIndex& index_behind(const GridAxis& axis, const lookup::axis& indexed);

}  // namespace warptab::lut
