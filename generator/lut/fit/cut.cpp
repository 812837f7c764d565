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

Cut::Cut(Kind kind, const Range& range, const Target& target)
    : kind_(kind), range_(&range), precision_(target.precision) {
  if (kind == Kind::adaptive) {
    inward_ = target.tolerance.relative > 0 && range.low < 0;
    knots_ = {range.low, range.high};
    if (inward_ && range.high > 0) knots_.insert(knots_.begin() + 1, 0);
    return;
  }
  const double gap = kind > Kind::binades ? power_of_two_above((range.high - range.low) / 4) : 0;
  parts_.assign(kind == Kind::binades_from_ends ? 2 : 1, {{}, gap});
  spacing() == Spacing::uniform ? cut_evenly(1) : cut_binades(0);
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
  parts_[0].axis = uniform_pieces(range_->low, range_->high, cells, !precision_.single);
  if (kind_ == Kind::uniform) return;
  lookup::even_cells& even = parts_[0].axis.shape.even;
  even.origin = 0;
  even.scale = 1 / power_of_two_above(range_->high - range_->low);
  even.offset = 0 - range_->low * even.scale;
  even.top = precision_.nearest(range_->high * even.scale + even.offset);
  even.cells = precision_.step(precision_.nearest(cells / even.top), -1);
}

void Cut::cut_binades(int split) {
  const double low = range_->low;
  const double high = range_->high;
  const double below = std::min(low - parts_.front().gap, precision_.step(low, -1));
  const double above = std::max(high + parts_.back().gap, precision_.step(high, 1));
  const auto pieces = [&](double from, double to, double origin) {
    return binade_pieces(from, to, origin, split, !precision_.single);
  };
  if (kind_ == Kind::binades_from_ends) {
    const double fold = std::min(precision_.nearest(std::midpoint(low, high)), precision_.step(high, -1));
    parts_[0].axis = pieces(low, fold, below);
    parts_[1].axis = pieces(precision_.step(fold, 1), high, above);
  } else {
    parts_[0].axis = pieces(low, high, kind_ == Kind::binades ? 0 : kind_ == Kind::binades_from_low ? below : above);
  }
}

std::size_t Cut::cells() const {
  if (parts_.empty()) return knots_.size() - 1;
  return parts_[0].axis.shape.records + (parts_.size() == 2 ? parts_[1].axis.shape.records : 0);
}

std::size_t Cut::cell_of(double x) const {
  if (parts_.empty()) return std::upper_bound(knots_.begin() + 1, knots_.end() - 1, x) - knots_.begin() - 1;
  const lookup::axis& first = parts_[0].axis.shape;
  if (parts_.size() == 2 && x > first.high) return first.records + locate(parts_[1].axis, !precision_.single, x).cell;
  return locate(parts_[0].axis, !precision_.single, x).cell;
}

std::pair<std::size_t, std::size_t> Cut::part_of(std::size_t cell) const {
  const std::size_t in_first = parts_[0].axis.shape.records;
  return {cell < in_first ? 0 : 1, cell < in_first ? cell : cell - in_first};
}

/// Asks the runtime, whose rounding decides where an input near a knot goes.
Stretch Cut::inputs_of(const GridAxis& part, std::size_t cell) const {
  const lookup::axis& shape = part.shape;
  const auto from_bottom = [&](std::size_t number) {
    return shape.binades.sign > 0 ? number : shape.records - 1 - number;
  };
  const auto start = [&](std::size_t n) {
    const auto reached = [&](double x) { return from_bottom(locate(part, !precision_.single, x).cell) >= n; };
    if (reached(shape.low)) return shape.low;
    return reached(shape.high) ? precision_.first_where(shape.low, shape.high, reached)
                               : precision_.step(shape.high, 1);
  };
  return {start(from_bottom(cell)), precision_.step(start(from_bottom(cell) + 1), -1)};
}

Stretch Cut::even_stretch(std::size_t cell) const {
  const lookup::even_cells& even = parts_[0].axis.shape.even;
  Stretch inputs = inputs_of(parts_[0].axis, cell);
  const double cells = absolute_ ? 1 : even.cells;
  const double start = absolute_ ? 0 : static_cast<double>(cell);
  inputs.t = [origin = even.origin, scale = even.scale, offset = even.offset, cells, start](double x) {
    return (((Wide(x) - origin) * scale + offset) * cells - start).high;
  };
  // In the first cell each rounding is relative to t.
  if (cell == 0) return inputs;
  const double low = range_->low;
  const bool exact_shift = low >= 0 && std::fmod(low, 2 * precision_.half_ulp(range_->high)) == 0;
  const bool exact_scale = 2 * even.scale == power_of_two_above(even.scale);
  const double reach = inputs.last - low;
  const double shifting =
      exact_shift || (even.origin == 0 && !exact_scale) ? 0 : precision_.half_ulp(reach) * even.scale;
  const double scaling = exact_scale || absolute_ ? 0 : precision_.half_ulp(reach * even.scale);
  inputs.t_error = (shifting + scaling) * cells;
  return inputs;
}

Stretch Cut::binade_stretch(const GridAxis& part, std::size_t cell) const {
  const lookup::axis& shape = part.shape;
  Stretch inputs = inputs_of(part, cell);
  const auto piece = static_cast<std::int64_t>(shape.binades.first_piece + cell);
  const double start = precision_.of_rank(piece << (precision_.mantissa_bits() - shape.binades.split));
  const double binade = power_of_two_above(std::max(start, precision_.smallest_normal())) / 2;
  inputs.t = [scale = shape.binades.sign, offset = shape.binades.offset, start, binade,
              absolute = absolute_](double x) {
    const Wide positive = exact_sum(x * scale, offset);
    return absolute ? positive.high : (positive - start).high / binade;
  };
  if (shape.binades.offset != 0 && !absolute_) inputs.t_error = precision_.roundoff();

  // The last cell may be a sliver, or one number. Fitting it over some of the cell before gives it a slope too.
  const double least_width = std::ldexp(binade, -shape.binades.split - 2);
  if (cell + 1 == shape.records && inputs.first <= inputs.last) {
    const double first = std::max(shape.low, precision_.nearest(inputs.last - least_width));
    const double last = std::min(shape.high, precision_.nearest(inputs.first + least_width));
    if (shape.binades.sign > 0) inputs.first = std::min(inputs.first, first);
    if (shape.binades.sign < 0) inputs.last = std::max(inputs.last, last);
  }
  return inputs;
}

Stretch Cut::stretch(std::size_t cell) const {
  if (spacing() == Spacing::uniform) return even_stretch(cell);
  if (spacing() == Spacing::exponent) return binade_stretch(parts_[part_of(cell).first].axis, part_of(cell).second);
  const double origin = knots_[inward_ && knots_[cell] < 0 ? cell + 1 : cell];
  return {knots_[cell], cell + 1 == cells() ? range_->high : precision_.step(knots_[cell + 1], -1),
          [origin](double x) { return x - origin; }};
}

bool Cut::split_cell(std::size_t cell) {
  const Stretch inputs = stretch(cell);
  if (inputs.first == inputs.last) return false;
  const auto first = std::ranges::upper_bound(range_->breaks, inputs.first);
  const auto end = std::ranges::upper_bound(range_->breaks, inputs.last);
  const double middle = precision_.nearest(std::midpoint(inputs.first, knots_[cell + 1]));
  const double knot =
      first != end ? first[(end - first) / 2] : std::clamp(middle, precision_.step(inputs.first, 1), inputs.last);
  knots_.insert(knots_.begin() + static_cast<std::ptrdiff_t>(cell) + 1, knot);
  return true;
}

bool Cut::refine(std::size_t cell, double factor) {
  if (spacing() == Spacing::adaptive) return split_cell(cell);
  if (spacing() == Spacing::uniform) {
    const double wanted = std::ceil(static_cast<double>(cells()) * factor);
    if (wanted > most_even_cells) return false;
    cut_evenly(static_cast<std::uint32_t>(wanted));
    return true;
  }
  const auto [index, number] = part_of(cell);
  Part& part = parts_[index];
  const lookup::axis& shape = part.axis.shape;
  const double end = std::abs(shape.binades.sign > 0 ? shape.low : shape.high);
  if (number >> shape.binades.split == 0 &&
      part.gap > std::max(2 * precision_.half_ulp(end), precision_.smallest_normal())) {
    part.gap /= 2;
    cut_binades(shape.binades.split);
    return true;
  }
  if (shape.binades.split == most_split) return false;
  cut_binades(shape.binades.split + 1);
  return true;
}

GridAxis Cut::axis() const {
  if (spacing() == Spacing::adaptive) {
    GridAxis searched = searched_pieces(knots_, !precision_.single);
    if (inward_)
      searched.shape.inward_cells = std::count_if(knots_.begin(), knots_.end() - 1, [](double x) { return x < 0; });
    return searched;
  }
  GridAxis whole = parts_[0].axis;
  whole.shape.absolute = absolute_;
  if (parts_.size() == 1) return whole;
  const lookup::axis& upper = parts_[1].axis.shape;
  lookup::axis& shape = whole.shape;
  shape.binades.folded = true;
  shape.binades.fold = std::exchange(shape.high, upper.high);
  shape.binades.far_point = upper.binades.offset;
  shape.binades.far_cells = shape.binades.first_piece + shape.records - upper.binades.first_piece;
  shape.records += upper.records;
  shape.last_cell = shape.records - 1;
  return whole;
}

}  // namespace warptab::lut
