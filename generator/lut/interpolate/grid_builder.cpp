#include "lut/interpolate/grid_builder.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <warptab/exact_math.hpp>

#include "lut/interpolate/splines.hpp"

namespace warptab::lut {
namespace {

using lookup::method;
using lookup::scalar;

/// The nearest half, with ties to even.
double nearest_half(double value) {
  if (!std::isfinite(value) || value == 0) return value;
  const int last_bit = std::max(std::ilogb(value), -14) - 10;
  return std::ldexp(std::nearbyint(std::ldexp(value, -last_bit)), last_bit);
}

std::uint16_t half_bits(double value) {
  const double size = std::abs(nearest_half(value));
  unsigned bits = std::isnan(size) ? 0x7e00 : 0x7c00;
  if (size < 0x1p16) {
    const int exponent = size < 0x1p-14 ? -14 : std::ilogb(size);
    bits = ((exponent + 14) << 10) + static_cast<unsigned>(std::ldexp(size, 10 - exponent));
  }
  return bits | (std::signbit(value) ? 0x8000 : 0);
}

void append_real(Grid& grid, double value) {
  if (grid.type == scalar::f64) return grid.append(value);
  grid.append(static_cast<float>(value));
}

void append_number(Grid& grid, const read::Number& number) {
  const bool is_real = number.kind == read::Number::Kind::real;
  if (grid.type == scalar::f16) return grid.append(half_bits(number.real()));
  // By way of a double, a long integer would be rounded twice.
  if (grid.type == scalar::f32 && !is_real && number.bits != 0)
    return grid.append(static_cast<float>(number.integer()));
  if (grid.type == scalar::f32 || grid.type == scalar::f64) return append_real(grid, number.real());
  const auto bits = static_cast<std::uint64_t>(is_real ? static_cast<read::Integer>(number.real()) : number.integer());
  for (unsigned byte = 0; byte < size_of(grid.type); ++byte) grid.append(static_cast<std::uint8_t>(bits >> 8 * byte));
}

/// Whether a coefficient is so far inside its type's range that no product with it overflows or loses digits.
bool is_moderate(double value, bool is_double) {
  const double limit = is_double ? 1e290 : 1e30;
  return value == 0 || (std::abs(value) < limit && std::abs(value) > 1 / limit);
}

method method_of(Interpolation interpolation, std::size_t axes) {
  if (is_cubic(interpolation)) return axes == 1 ? method::polynomial : method::hermite;
  if (interpolation == Interpolation::index) return method::index;
  if (interpolation == Interpolation::nearest) return method::nearest;
  if (interpolation == Interpolation::previous) return method::previous;
  return interpolation == Interpolation::tetrahedral ? method::simplex : method::linear;
}

/// Only a cubic has a tangent that differs from its own continuation, and steps stay level.
Outside rule_for(method combined_by, Outside rule) {
  if (rule != Outside::extrapolate && rule != Outside::tangent) return rule;
  if (combined_by == method::polynomial || combined_by == method::hermite) return rule;
  return combined_by == method::linear || combined_by == method::simplex ? Outside::extrapolate : Outside::clamp;
}

/// Builds the grid of one set of samples. Logarithms are the runtime's own, so that no libm changes a table.
class GridBuilder {
 public:
  GridBuilder(const Samples& samples, Scalar type, CurveLimits limits)
      : samples_(samples),
        type_(type),
        is_double_(type == Scalar::f64),
        scales_(with_short_form(samples.scales, samples.interpolation)),
        limits_(limits) {}

  Grid build() && {
    grid_.method = method_of(samples_.interpolation, samples_.axes.size());
    grid_.outputs = std::max(static_cast<int>(samples_.outputs.size()), 1);
    grid_.type = type_;
    std::ranges::transform(samples_.outside, grid_.outside.begin(),
                           [&](Outside rule) { return rule_for(grid_.method, rule); });
    const bool blends = blends_values(samples_.interpolation);
    grid_.logarithmic = blends && scales_.outputs;
    if (blends) survey_values();
    for (std::size_t input = 0; input < samples_.axes.size(); ++input) grid_.axes.push_back(make_axis(input));
    if (blends) check_steps();

    if (is_cubic(samples_.interpolation)) {
      grid_.type = is_double_ ? scalar::f64 : scalar::f32;
      grid_.axes.size() == 1 ? store_cubics() : store_mixed_slopes();
    } else {
      if (grid_.method == method::linear && may_be_absolute()) grid_.axes[0].shape.absolute = has_moderate_slopes();
      for (const read::Number& number : samples_.values) append_number(grid_, number);
    }
    return std::move(grid_);
  }

 private:
  double value(std::size_t i) const { return stored_value(samples_.values[i], type_); }

  /// The distance in the samples between neighbours along an axis.
  std::size_t stride(std::size_t input) const {
    std::size_t distance = grid_.outputs;
    for (std::size_t later = input + 1; later < grid_.axes.size(); ++later) distance *= grid_.axes[later].shape.records;
    return distance;
  }

  bool may_be_absolute() const {
    return limits_.may_be_absolute && grid_.axes.size() == 1 && !grid_.axes[0].knots.empty() && !grid_.has_zeros &&
           !samples_.inverse;
  }

  GridAxis make_axis(std::size_t input) const {
    const Axis& axis = samples_.axes[input];
    if (grid_.method == method::index) {
      const auto records = static_cast<u32>(records_on(axis.knots, Interpolation::index));
      return {{.low = axis.knots.front(), .high = axis.knots.back(), .records = records}};
    }
    const bool logarithmic = scales_.axes[input];
    if (!std::isfinite(rounded(axis.knots.back() - axis.knots.front(), is_double_))) {
      fail(samples_.where, "the ends of axis '{}' are too far apart for its type; use type = \"double\"", axis.name);
    }
    if (limits_.keeps_knots || (samples_.inverse && samples_.inverse->axis == input)) {
      return searched_axis(axis.knots, is_double_, logarithmic);
    }
    // Where a table is not smooth across a knot, rounding must not choose the cell.
    const bool exact_cells = grid_.method == method::previous || grid_.has_holes || grid_.has_zeros;
    return sampled_axis(axis.knots, is_double_, logarithmic, exact_cells);
  }

  /// Finds holes, zeros, and the least and the greatest of the other values.
  void survey_values() {
    for (std::size_t i = 0; i < samples_.values.size(); ++i) {
      const double y = value(i);
      if (std::isnan(y) && samples_.holes) {
        grid_.has_holes = true;
      } else if (!std::isfinite(y)) {
        fail(samples_.where, "a value is {}, which cannot be interpolated; use interpolation = \"nearest\"", y);
      } else if (grid_.logarithmic && rounded(y, is_double_) == 0) {
        grid_.has_zeros = true;
      } else {
        least_ = std::min(least_, y);
        most_ = std::max(most_, y);
      }
    }
  }

  /// An interpolant takes differences of neighbours, or their ratios, which must exist.
  void check_steps() {
    if (!grid_.logarithmic && std::isfinite(rounded(most_ - least_, is_double_))) return;
    // No corner of a cell is further from its first than one largest step along each axis.
    double ratio_in_cell = 1;
    for (std::size_t input = 0; input < grid_.axes.size(); ++input) ratio_in_cell *= largest_step(input);
    if (!grid_.logarithmic) return;
    const auto axes = std::span(grid_.outside).first(grid_.axes.size());
    grid_.moderate_ratios = !is_cubic(samples_.interpolation) && !grid_.has_zeros &&
                            std::ranges::count(axes, Outside::extrapolate) == 0 &&
                            ratio_in_cell < (is_double_ ? 1e290 : 1e30);
  }

  double largest_step(std::size_t input) const {
    const std::size_t apart = stride(input);
    double largest = 1;
    for (std::size_t i = 0; i < samples_.values.size(); ++i) {
      if (i / apart % grid_.axes[input].shape.records == 0) continue;
      const auto [a, b] = std::minmax({value(i - apart), value(i)});
      if (std::isnan(a + b) || (grid_.logarithmic && rounded(a, is_double_) == 0)) continue;
      largest = std::max(largest, grid_.logarithmic ? b / a : b - a);
      if (std::isfinite(rounded(largest, is_double_))) continue;
      fail(samples_.where, "the neighbouring values {} and {} are too far apart for their type; use type = \"double\"",
           a, b);
    }
    return largest;
  }

  /// Whether a line on knots can be held as a slope for each unit of x, or of its logarithm.
  bool has_moderate_slopes() const {
    const GridAxis& axis = grid_.axes[0];
    const std::size_t apart = stride(0);
    for (std::size_t i = 0; i < samples_.values.size(); ++i) {
      const std::size_t knot = i / apart % axis.shape.records;
      if (knot == 0 || axis.knots[knot] == axis.knots[knot - 1]) continue;
      const double width = axis.shape.logarithmic ? 1 : axis.knots[knot] - axis.knots[knot - 1];
      const double rise = grid_.logarithmic ? exact::log(value(i) / value(i - apart)) : value(i) - value(i - apart);
      if (!std::isnan(rise) && !is_moderate(rise / width, is_double_)) return false;
    }
    return true;
  }

  /// The knots on which a spline is built: those that the runtime will use, on the axis's scale.
  std::vector<double> spline_knots(std::size_t input) const {
    const GridAxis& axis = grid_.axes[input];
    std::vector<double> x(axis.shape.records);
    for (std::size_t i = 0; i < x.size(); ++i) {
      x[i] = axis.knots.empty() ? static_cast<double>(i) : axis.knots[i];
      if (!axis.knots.empty() && axis.shape.logarithmic) x[i] = exact::log(x[i]) - exact::log(axis.knots[0]);
    }
    return x;
  }

  /// The slope along one axis at every knot of `field`, which is laid out as the samples are.
  std::vector<double> slopes_along(std::size_t input, const std::vector<double>& field) const {
    const std::vector<double> x = spline_knots(input);
    const std::size_t apart = stride(input);
    Interpolation kind = samples_.interpolation;
    if (kind == Interpolation::periodic && !is_periodic(samples_.outside, grid_.axes.size(), input)) {
      kind = Interpolation::natural;
    }
    std::vector<double> slopes(field.size());
    std::vector<double> y(x.size());
    for (std::size_t line = 0; line < field.size() / x.size(); ++line) {
      const std::size_t first = line / apart * apart * x.size() + line % apart;
      for (std::size_t i = 0; i < x.size(); ++i) y[i] = field[first + i * apart];
      const std::vector<double> found = knot_slopes(x, y, kind);
      for (std::size_t i = 0; i < x.size(); ++i) slopes[first + i * apart] = found[i];
    }
    return slopes;
  }

  std::vector<double> values_on_output_scale() const {
    std::vector<double> values(samples_.values.size());
    for (std::size_t i = 0; i < values.size(); ++i) {
      values[i] = grid_.logarithmic ? exact::log(rounded(value(i), is_double_)) : value(i);
    }
    return values;
  }

  /// Beside a hole or a zero, a term has no value.
  void store(const std::vector<double>& terms) {
    for (const double term : terms) {
      const bool missing = !std::isfinite(term) && (grid_.has_holes || grid_.has_zeros);
      if (!missing && !std::isfinite(rounded(term, is_double_))) {
        fail(samples_.where, "the spline is too steep for its type; use type = \"double\"");
      }
      append_real(grid_, missing ? NAN : term);
    }
  }

  /// One axis: a cubic for each cell, in x - knot if its coefficients allow, and else in the share of the cell.
  /// On any output scale the first term is the value itself.
  void store_cubics() {
    const std::vector<double> x = spline_knots(0);
    const std::vector<double> y = values_on_output_scale();
    const std::vector<double> slopes = slopes_along(0, y);
    const std::size_t apart = stride(0);
    const auto cubics = [&](bool absolute) {
      std::vector<double> terms;
      for (std::size_t i = 0; i < y.size(); ++i) {
        const std::size_t knot = i / apart % x.size();
        const double width = knot + 1 < x.size() ? x[knot + 1] - x[knot] : 0;
        terms.push_back(value(i));
        if (width == 0) {
          terms.insert(terms.end(), {0, 0, 0});
          continue;
        }
        const double chord = (y[i + apart] - y[i]) / width;
        const double lag = chord - slopes[i];
        const double cubic = slopes[i + apart] - chord - lag;
        if (absolute) terms.insert(terms.end(), {slopes[i], (lag - cubic) / width, cubic / width / width});
        if (!absolute) terms.insert(terms.end(), {slopes[i] * width, (lag - cubic) * width, cubic * width});
      }
      return terms;
    };
    const auto fits = [&](double term) {
      return (std::isnan(term) && grid_.has_holes) || is_moderate(term, is_double_);
    };
    lookup::axis& axis = grid_.axes[0].shape;
    axis.degree = 3;
    axis.absolute = may_be_absolute() && std::ranges::all_of(cubics(true), fits);
    grid_.terms = 4;
    store(cubics(axis.absolute));
  }

  /// Several axes: the tensor-product spline, as its mixed derivatives at the knots. A cell's own polynomial would
  /// take 4^axes numbers, and these take 2^axes.
  void store_mixed_slopes() {
    if (samples_.interpolation == Interpolation::pchip || samples_.interpolation == Interpolation::akima) {
      fail(samples_.where,
           "interpolation = \"{}\" needs one input, but this table has {}; use \"notaknot\" or \"natural\"",
           name_of(samples_.interpolation), grid_.axes.size());
    }
    std::vector<std::vector<double>> fields = {values_on_output_scale()};
    for (std::size_t input = grid_.axes.size(); input-- > 0;) {
      const double density = grid_.axes[input].knots.empty() ? 1 : grid_.axes[input].shape.density;
      for (std::size_t known = fields.size(), i = 0; i < known; ++i) {
        fields.push_back(slopes_along(input, fields[i]));
        for (double& slope : fields.back()) slope /= density;
      }
    }
    grid_.terms = fields.size();
    std::vector<double> terms(fields.size());
    for (std::size_t i = 0; i < samples_.values.size(); ++i) {
      terms[0] = value(i);
      for (std::size_t term = 1; term < terms.size(); ++term) terms[term] = fields[term][i];
      store(terms);
    }
  }

  const Samples& samples_;
  Scalar type_;
  bool is_double_;
  LogScales scales_;
  CurveLimits limits_;
  Grid grid_;
  double least_ = std::numeric_limits<double>::infinity();
  double most_ = -std::numeric_limits<double>::infinity();
};

}  // namespace

Grid grid_of_samples(const Samples& samples, Scalar type, CurveLimits limits) {
  return GridBuilder(samples, type, limits).build();
}

double stored_value(const read::Number& value, Scalar type) {
  return type == Scalar::f16 ? nearest_half(value.real()) : value.real();
}

}  // namespace warptab::lut
