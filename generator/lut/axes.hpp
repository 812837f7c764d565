// Chooses how an axis finds an input's cell. Every choice is tried on the runtime's own code.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>
#include <warptab/lut/shape.hpp>

namespace warptab::lut {

/// What an index leaves to do, for inputs of which half are spread evenly over the axis and half over its cells.
struct SearchWork {
  /// The share of inputs that need one comparison, and the share that need a bisection.
  double compared = 0;
  double bisected = 0;
  /// The mean length of those bisections.
  double steps = 0;
};

struct BucketIndex {
  /// Only the fields that an index sets count.
  lookup::axis shape;
  SearchWork work;
};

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

/// The bucket index for a searched axis that leaves the least to search, with up to `per_knot` buckets a knot.
const BucketIndex& bucket_index(const GridAxis& axis, bool is_double, std::uint32_t per_knot);

/// The entries of an indexed axis's `buckets`.
std::vector<std::uint32_t> bucket_entries(const lookup::axis& axis, std::span<const double> knots, bool is_double);

}  // namespace warptab::lut
