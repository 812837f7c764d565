// Turns samples into the records of their own interpolant.
#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "lut/interpolate/splines.hpp"
#include "lut/table.hpp"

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

/// Builds the grid of one set of samples.
class GridBuilder {
 public:
  GridBuilder(const Samples& samples, Scalar type)
      : samples_(samples), is_double_(type == Scalar::f64), is_half_(type == Scalar::f16) {
    grid_.outside = samples.outside;
    grid_.outputs = std::max<std::size_t>(samples.outputs.size(), 1);
    grid_.type = type;
    grid_.logarithmic = samples.interpolation == Interpolation::loglog;
    for (const Axis& axis : samples.axes) grid_.axes.push_back(make_axis(axis));
  }

  Grid build() && {
    using enum Interpolation;
    const Interpolation kind = samples_.interpolation;
    if (kind != index && kind != nearest) check_steps();
    if (kind == natural || kind == notaknot || kind == pchip || kind == akima) {
      grid_.type = is_double_ ? scalar::f64 : scalar::f32;
      grid_.axes.size() == 1 ? store_cubics() : store_mixed_slopes();
      return std::move(grid_);
    }
    if (kind == index) grid_.method = method::index;
    if (kind == nearest) grid_.method = method::nearest;
    if (kind == tetrahedral) grid_.method = method::simplex;
    if (grid_.method == method::linear && grid_.axes.size() == 1) grid_.axes[0].shape.absolute = has_moderate_slopes();
    for (const read::Number& number : samples_.values) append_number(grid_, number);
    return std::move(grid_);
  }

 private:
  GridAxis make_axis(const Axis& axis) const {
    if (samples_.interpolation == Interpolation::index) {
      const double low = axis.knots.front();
      const double high = axis.knots.back();
      return {{.low = low, .high = high, .records = static_cast<u32>(high - low + 1)}};
    }
    if (!std::isfinite(rounded(axis.knots.back() - axis.knots.front(), is_double_))) {
      fail(samples_.where, "the ends of axis '{}' are too far apart for its type; use type = \"double\"", axis.name);
    }
    return sampled_axis(axis.knots, is_double_, grid_.logarithmic || samples_.interpolation == Interpolation::logx);
  }

  double value(std::size_t i) const {
    return is_half_ ? nearest_half(samples_.values[i].real()) : samples_.values[i].real();
  }

  /// An interpolant takes differences of neighbours, or their ratios, which must exist.
  void check_steps() const {
    double least = std::numeric_limits<double>::infinity();
    double most = -least;
    for (std::size_t i = 0; i < samples_.values.size(); ++i) {
      if (!std::isfinite(value(i))) {
        fail(samples_.where, "a value is {}, which cannot be interpolated; use interpolation = \"nearest\"", value(i));
      }
      least = std::min(least, value(i));
      most = std::max(most, value(i));
    }
    if (std::isfinite(rounded(grid_.logarithmic ? most / least : most - least, is_double_))) return;
    std::size_t stride = grid_.outputs;
    for (auto axis = grid_.axes.rbegin(); axis != grid_.axes.rend(); stride *= axis++->shape.records) {
      for (std::size_t i = 0; i < samples_.values.size(); ++i) {
        if (i / stride % axis->shape.records == 0) continue;
        const auto [a, b] = std::pair(std::min(value(i - stride), value(i)), std::max(value(i - stride), value(i)));
        if (std::isfinite(rounded(grid_.logarithmic ? b / a : b - a, is_double_))) continue;
        fail(samples_.where,
             "the neighbouring values {} and {} are too far apart for their type; use type = \"double\"", a, b);
      }
    }
  }

  /// Whether a line on knots can be held as a slope for each unit of x.
  bool has_moderate_slopes() const {
    const std::vector<double>& knots = grid_.axes[0].knots;
    if (knots.empty()) return false;
    if (grid_.axes[0].shape.logarithmic) return grid_.logarithmic || moderate_chords([](std::size_t) { return 1.0; });
    return moderate_chords([&](std::size_t knot) { return knots[knot] - knots[knot - 1]; });
  }

  template <class Width>
  bool moderate_chords(Width width) const {
    for (std::size_t i = 0; i < samples_.values.size(); ++i) {
      const std::size_t knot = i / grid_.outputs % grid_.axes[0].shape.records;
      if (knot == 0 || width(knot) == 0) continue;
      if (!is_moderate((value(i) - value(i - grid_.outputs)) / width(knot), is_double_)) return false;
    }
    return true;
  }

  /// The knots on which a spline is built: those that the runtime will use.
  std::vector<double> spline_knots(std::size_t input) const {
    if (!grid_.axes[input].knots.empty()) return grid_.axes[input].knots;
    std::vector<double> whole_numbers(grid_.axes[input].shape.records);
    for (std::size_t i = 0; i < whole_numbers.size(); ++i) whole_numbers[i] = i;
    return whole_numbers;
  }

  /// The slope along one axis at every knot of `field`, which is laid out as the samples are.
  std::vector<double> slopes_along(std::size_t input, const std::vector<double>& field) const {
    const std::vector<double> x = spline_knots(input);
    std::size_t stride = grid_.outputs;
    for (std::size_t later = input + 1; later < grid_.axes.size(); ++later) stride *= grid_.axes[later].shape.records;
    std::vector<double> slopes(field.size());
    std::vector<double> y(x.size());
    for (std::size_t line = 0; line < field.size() / x.size(); ++line) {
      const std::size_t first = line / stride * stride * x.size() + line % stride;
      for (std::size_t i = 0; i < x.size(); ++i) y[i] = field[first + i * stride];
      const std::vector<double> found = knot_slopes(x, y, samples_.interpolation);
      for (std::size_t i = 0; i < x.size(); ++i) slopes[first + i * stride] = found[i];
    }
    return slopes;
  }

  std::vector<double> all_values() const {
    std::vector<double> values(samples_.values.size());
    for (std::size_t i = 0; i < values.size(); ++i) values[i] = value(i);
    return values;
  }

  void store(const std::vector<double>& terms) {
    for (const double term : terms) {
      if (!std::isfinite(rounded(term, is_double_))) {
        fail(samples_.where, "the spline is too steep for its type; use type = \"double\"");
      }
      append_real(grid_, term);
    }
  }

  /// One axis: a cubic for each cell, in x - knot if its coefficients allow, and else in the share of the cell.
  void store_cubics() {
    const std::vector<double> x = spline_knots(0);
    const std::vector<double> y = all_values();
    const std::vector<double> slopes = slopes_along(0, y);
    const auto cubics = [&](bool absolute) {
      std::vector<double> terms;
      for (std::size_t i = 0; i < y.size(); ++i) {
        const std::size_t knot = i / grid_.outputs % x.size();
        const double width = knot + 1 < x.size() ? x[knot + 1] - x[knot] : 0;
        if (width == 0) {
          terms.insert(terms.end(), {y[i], 0, 0, 0});
          continue;
        }
        const double chord = (y[i + grid_.outputs] - y[i]) / width;
        const double lag = chord - slopes[i];
        const double cubic = slopes[i + grid_.outputs] - chord - lag;
        if (absolute) terms.insert(terms.end(), {y[i], slopes[i], (lag - cubic) / width, cubic / width / width});
        if (!absolute) terms.insert(terms.end(), {y[i], slopes[i] * width, (lag - cubic) * width, cubic * width});
      }
      return terms;
    };
    lookup::axis& axis = grid_.axes[0].shape;
    axis.degree = 3;
    axis.absolute = !grid_.axes[0].knots.empty() &&
                    std::ranges::all_of(cubics(true), [&](double term) { return is_moderate(term, is_double_); });
    grid_.method = method::polynomial;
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
    std::vector<std::vector<double>> fields = {all_values()};
    for (std::size_t input = grid_.axes.size(); input-- > 0;) {
      const double density = grid_.axes[input].knots.empty() ? 1 : grid_.axes[input].shape.density;
      for (std::size_t known = fields.size(), i = 0; i < known; ++i) {
        fields.push_back(slopes_along(input, fields[i]));
        for (double& slope : fields.back()) slope /= density;
      }
    }
    grid_.method = method::hermite;
    grid_.terms = fields.size();
    std::vector<double> terms(fields.size());
    for (std::size_t i = 0; i < samples_.values.size(); ++i) {
      for (std::size_t term = 0; term < terms.size(); ++term) terms[term] = fields[term][i];
      store(terms);
    }
  }

  const Samples& samples_;
  bool is_double_;
  bool is_half_;
  Grid grid_;
};

std::string method_text(Interpolation interpolation) {
  switch (interpolation) {
    case Interpolation::linear:
      return "linear interpolation";
    case Interpolation::index:
      return "entries read by index";
    case Interpolation::nearest:
      return "the nearest knot's value";
    case Interpolation::logx:
      return "linear in log x";
    case Interpolation::loglog:
      return "log y linear in log x";
    case Interpolation::natural:
      return "natural cubic spline";
    case Interpolation::notaknot:
      return "not-a-knot cubic spline";
    case Interpolation::pchip:
      return "monotone cubic (pchip)";
    case Interpolation::akima:
      return "Akima's cubic";
    case Interpolation::tetrahedral:
      return "tetrahedral interpolation";
  }
  return {};
}

}  // namespace

Form exact_form(const Samples& samples, Scalar type) {
  Form form{{.is_double = type == Scalar::f64,
             .family = samples.family,
             .members = static_cast<u32>(samples.members),
             .first_member = static_cast<u32>(samples.first_member)}};
  form.method = method_text(samples.interpolation);
  if (samples.axes.size() > lookup::max_axes) {
    fail(samples.where, "the table has {} axes, and the limit is {}", samples.axes.size(), lookup::max_axes);
  }
  if (!samples.axes.empty()) form.main = GridBuilder(samples, type).build();
  // A shaper's output is an input, which is never coarser than a float.
  const Scalar real = form.is_double ? Scalar::f64 : Scalar::f32;
  if (samples.axes.empty() && samples.interpolation != Interpolation::linear) {
    fail(samples.where, "a 1-D .cube file is interpolated linearly; remove the interpolation key");
  }
  for (const Samples& shaper : samples.shapers) {
    form.shapers.push_back(GridBuilder(shaper, samples.axes.empty() ? type : real).build());
    // The domain that the user sees is the shapers'.
    form.shapers.back().outside = samples.outside;
    if (samples.outside != Outside::extrapolate) form.main.outside = Outside::clamp;
  }
  return form;
}

}  // namespace warptab::lut
