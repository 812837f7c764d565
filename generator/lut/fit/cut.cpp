#include "lut/fit/cut.hpp"

#include <numeric>

namespace warptab::lut {
namespace {

/// Beyond these a float has few bits left for t.
constexpr double most_even_cells = 1 << 22;
constexpr int most_split = 19;

/// The power of two in (x, 2 x].
double power_of_two_above(double x) { return std::ldexp(2.0, std::ilogb(x)); }

}  // namespace

Cut::Cut(Kind kind, const Range& range, Precision precision) : kind_(kind), range_(&range), precision_(precision) {
  if (kind == Kind::binades_from_low || kind == Kind::binades_from_high) {
    gap_ = power_of_two_above((range.high - range.low) / 4);
  }
  if (spacing() == Spacing::uniform) cut_evenly(1);
  if (spacing() == Spacing::exponent) cut_binades(0);
  if (spacing() == Spacing::adaptive) axis_.knots = {range.low, range.high};
}

Spacing Cut::spacing_of(Kind kind) {
  if (kind == Kind::adaptive) return Spacing::adaptive;
  return kind <= Kind::exact_uniform ? Spacing::uniform : Spacing::exponent;
}

bool Cut::suits(Kind kind, const Range& range) {
  const double width = range.high - range.low;
  if (kind == Kind::exact_uniform) return 2 * width != power_of_two_above(width);
  if (kind == Kind::binades) return range.low > 0 || range.high < 0;
  return true;
}

void Cut::cut_evenly(std::uint32_t cells) {
  axis_ = uniform_pieces(range_->low, range_->high, cells, !precision_.single);
  if (kind_ == Kind::uniform) return;
  lookup::axis& shape = axis_.shape;
  shape.origin = 0;
  shape.scale = 1 / power_of_two_above(range_->high - range_->low);
  shape.offset = 0 - range_->low * shape.scale;
  shape.top = precision_.nearest(range_->high * shape.scale + shape.offset);
  shape.cells = precision_.step(precision_.nearest(cells / shape.top), -1);
}

void Cut::cut_binades(int split) {
  double origin = 0;
  if (kind_ == Kind::binades_from_low) origin = std::min(range_->low - gap_, precision_.step(range_->low, -1));
  if (kind_ == Kind::binades_from_high) origin = std::max(range_->high + gap_, precision_.step(range_->high, 1));
  axis_ = binade_pieces(range_->low, range_->high, origin, split, !precision_.single);
}

std::size_t Cut::cells() const { return kind_ == Kind::adaptive ? axis_.knots.size() - 1 : axis_.shape.records; }

std::size_t Cut::cell_of(double x) const {
  if (kind_ != Kind::adaptive) return locate(axis_, !precision_.single, x).cell;
  return std::upper_bound(axis_.knots.begin() + 1, axis_.knots.end() - 1, x) - axis_.knots.begin() - 1;
}

double Cut::t_error(std::size_t cell) const {
  const lookup::axis& shape = axis_.shape;
  // In the first cell of an axis that starts at 0, each rounding is relative to t.
  if (shape.offset == 0 && (cell == 0 || kind_ != Kind::uniform)) return 0;
  if (spacing() == Spacing::exponent) return precision_.roundoff();
  const double ulp_at_top = 2 * precision_.half_ulp(std::abs(range_->high));
  const bool exact_shift = range_->low >= 0 && std::fmod(range_->low, ulp_at_top) == 0;
  const bool exact_scale = 2 * shape.scale == power_of_two_above(shape.scale);
  if (exact_shift && exact_scale) return 0;
  const double u = std::min(static_cast<double>(cell + 1) / shape.cells, 0.75);
  return precision_.half_ulp(u) * shape.cells * (shape.origin == 0 || exact_shift || exact_scale ? 1 : 3);
}

Stretch Cut::exact_stretch(std::size_t cell) const {
  const bool rising = axis_.shape.scale > 0;
  // The first input of the n-th cell from the bottom of the axis.
  const auto start = [&](std::size_t n) {
    const auto reached = [&](double x) { return (rising ? cell_of(x) : cells() - 1 - cell_of(x)) >= n; };
    if (reached(range_->low)) return range_->low;
    if (!reached(range_->high)) return precision_.step(range_->high, 1);
    return precision_.first_where(range_->low, range_->high, reached);
  };
  const std::size_t n = rising ? cell : cells() - 1 - cell;
  return {start(n), precision_.step(start(n + 1), -1),
          [this](double x) { return locate(axis_, !precision_.single, x).t; }, t_error(cell)};
}

Stretch Cut::stretch(std::size_t cell) const {
  if (kind_ == Kind::adaptive) {
    const double knot = axis_.knots[cell];
    return {knot, cell + 1 == cells() ? range_->high : precision_.step(axis_.knots[cell + 1], -1),
            [knot, precision = precision_](double x) { return precision.nearest(x - knot); }};
  }
  Stretch inputs = exact_stretch(cell);
  if (spacing() == Spacing::exponent && cell > 0 && cell + 1 == cells() && inputs.first == inputs.last) {
    // The end of the axis has a cell to itself. Fitting it to the cell before gives it a slope too.
    const double end = inputs.first;
    const Stretch before = exact_stretch(cell - 1);
    const double binade = power_of_two_above(std::abs(end * axis_.shape.scale + axis_.shape.offset)) / 2;
    const double rate = axis_.shape.scale / binade;
    return {std::min(before.first, end), std::max(before.last, end),
            [end, rate, t = inputs.t(end)](double x) { return t + (x - end) * rate; }};
  }
  return inputs;
}

bool Cut::split_cell(std::size_t cell) {
  const Stretch inputs = stretch(cell);
  if (inputs.first == inputs.last) return false;
  const auto first = std::ranges::upper_bound(range_->breaks, inputs.first);
  const auto end = std::ranges::upper_bound(range_->breaks, inputs.last);
  const double middle = precision_.nearest(std::midpoint(inputs.first, axis_.knots[cell + 1]));
  const double knot =
      first != end ? first[(end - first) / 2] : std::clamp(middle, precision_.step(inputs.first, 1), inputs.last);
  axis_.knots.insert(axis_.knots.begin() + static_cast<std::ptrdiff_t>(cell) + 1, knot);
  return true;
}

bool Cut::refine(std::size_t cell, double factor) {
  if (kind_ == Kind::adaptive) return split_cell(cell);
  if (spacing() == Spacing::uniform) {
    const double wanted = std::ceil(static_cast<double>(cells()) * factor);
    if (wanted > most_even_cells) return false;
    cut_evenly(static_cast<std::uint32_t>(wanted));
    return true;
  }
  const int split = axis_.shape.split;
  const double end = kind_ == Kind::binades_from_low ? range_->low : range_->high;
  const double least_gap = std::max(2 * precision_.half_ulp(std::abs(end)), precision_.smallest_normal());
  if (cell >> split == 0 && gap_ > least_gap) {
    gap_ /= 2;
    cut_binades(split);
    return true;
  }
  if (split == most_split) return false;
  cut_binades(split + 1);
  return true;
}

GridAxis Cut::axis() const {
  return kind_ == Kind::adaptive ? searched_pieces(axis_.knots, !precision_.single) : axis_;
}

}  // namespace warptab::lut
