#include "lut/load/checks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "lut/interpolate/axes.hpp"
#include "read/text/numeral.hpp"

namespace warptab::lut {
namespace {

using read::Integer;
using read::Number;

bool is_integer(Scalar type) { return type >= Scalar::i8; }
/// The least magnitude that rounds to infinity, and the greatest that rounds to zero.
double overflow_of(Scalar type) {
  return type == Scalar::f16 ? 65520 : type == Scalar::f32 ? 0x1.ffffffp127 : INFINITY;
}
double underflow_of(Scalar type) { return type == Scalar::f16 ? 0x1p-25 : type == Scalar::f32 ? 0x1p-150 : 0; }

/// The type that interpolation computes in.
Scalar real_type(const Use& use) { return use.type == Scalar::f64 ? Scalar::f64 : Scalar::f32; }

bool changes_integer(const Number& number, Scalar real) {
  return number.kind == Number::Kind::integer && number.bits > 1 << 24 &&
         static_cast<Integer>(rounded(number.real(), real == Scalar::f64)) != number.integer();
}

void check_order(const SourceAxis& axis, bool descending) {
  for (std::size_t i = 1; i < axis.knots.size(); ++i) {
    if (descending ? axis.at(i) > axis.at(i - 1) : axis.at(i) < axis.at(i - 1)) {
      fail(axis.where(i),
           "{} is {} after {}, but an axis must rise or fall throughout\n"
           "note: correct the knot; for a table in columns, inputs chooses another column, and layout = \"long\" sorts "
           "the rows\n"
           "note: set layout = \"matrix\" if the first row holds knots, or \"array\" if the file holds only values",
           axis.name, axis.at(i), axis.at(i - 1));
    }
    if (i >= 2 && axis.at(i) == axis.at(i - 2)) {
      fail(axis.where(i),
           "{} is {} for the third time, but a knot may stand at most twice, as a jump\n"
           "note: if the table has several inputs, name them with the key inputs",
           axis.name, axis.at(i));
    }
  }
}

/// Most steps decide, so that one wrong knot at an end is the one reported.
bool descends(const SourceAxis& axis) {
  std::ptrdiff_t rises = 0;
  for (std::size_t i = 1; i < axis.knots.size(); ++i)
    rises += (axis.at(i) > axis.at(i - 1)) - (axis.at(i) < axis.at(i - 1));
  return rises == 0 ? axis.knots.back().real() < axis.at(0) : rises < 0;
}

void reverse_axis(SourceGrid& grid, std::size_t axis) {
  const read::Numbers& knots = grid.axes[axis].knots;
  const auto mirror = [last = knots.size() - 1](std::size_t knot) { return last - knot; };
  grid.replace_knots(axis, knots.gather(knots.size(), mirror), mirror);
}

void check_knots(const SourceAxis& axis, const Use& use, bool logarithmic) {
  const Scalar real = real_type(use);
  for (std::size_t i = 0; i < axis.knots.size(); ++i) {
    const double knot = axis.at(i);
    const auto refuse = [&](std::string_view why) {
      fail(axis.where(i), "{} is {}, {}", axis.name, to_text(axis.knots[i]), why);
    };
    if (use.interpolation == Interpolation::index) {
      if (knot != std::floor(axis.at(0)) + i || std::abs(knot) > INT32_MAX) {
        refuse("but the interpolation index needs whole numbers in a row, such as 0, 1, 2; choose nearest");
      }
      continue;
    }
    if (std::abs(knot) >= overflow_of(real)) refuse("which is too large for a float; set type = \"double\"");
    if (logarithmic && knot <= 0) refuse("which has no logarithm; choose a linear scale, or remove the knot");
    if (logarithmic && rounded(knot, real == Scalar::f64) == 0) refuse("which is 0 as a float; set type = \"double\"");
    if (i > 0 && knot != axis.at(i - 1) &&
        rounded(knot, real == Scalar::f64) == rounded(axis.at(i - 1), real == Scalar::f64)) {
      refuse(fmt::format("which a float cannot tell from the knot {}; set type = \"double\"", axis.at(i - 1)));
    }
  }
}

std::string misfit_as_integer(const Number& number, Scalar type) {
  const int rank = static_cast<int>(type) - static_cast<int>(Scalar::i8);
  const int bits = 8 << rank / 2;
  const Integer least = rank % 2 == 0 ? -(Integer{1} << (bits - 1)) : 0;
  const Integer most = least + (Integer{1} << bits) - 1;
  const double real = number.real();
  if (real == std::floor(real) && std::abs(real) <= 0x1p64) {
    const Integer value = number.kind == Number::Kind::real ? static_cast<Integer>(real) : number.integer();
    if (least <= value && value <= most) return {};
  }
  return fmt::format("but {} holds whole numbers from {} to {}; choose another type", name_of(type), least, most);
}

/// Why the table cannot have this value, or nothing.
std::string misfit(const Number& number, const Use& use) {
  const double value = number.real();
  const bool exact = use.interpolation == Interpolation::index;
  if (is_integer(use.type)) {
    if (std::string why = misfit_as_integer(number, use.type); !why.empty()) return why;
  } else if (!std::isfinite(value)) {
    if (!blends_values(use.interpolation) || (use.holes && std::isnan(value))) return {};
    if (std::isnan(value)) return "which cannot be interpolated; correct it, or set holes = true to give NaN around it";
    return "which cannot be interpolated; correct it, or choose the interpolation nearest";
  } else if (std::abs(value) >= overflow_of(use.type)) {
    return fmt::format("which is too large for a {}; choose a wider type", name_of(use.type));
  }
  if (use.scales.outputs && blends_values(use.interpolation) && value != 0 && value <= underflow_of(use.type)) {
    return value > 0 ? fmt::format("which is 0 as a {}; choose a wider type", name_of(use.type))
                     : "which has no logarithm; choose a linear output_scale, or the interpolation logx";
  }
  if (!use.type_chosen && !(exact && is_integer(use.type)) && changes_integer(number, real_type(use))) {
    return fmt::format("which a {} would change; set type to an integer type, or to \"double\" to round it",
                       name_of(real_type(use)));
  }
  return {};
}

/// Says which value is meant in words too, since a binary file has no lines.
[[noreturn]] void refuse_value(const SourceGrid& grid, std::size_t index, std::string_view why) {
  std::vector<std::string> knots;
  for (const SourceAxis& axis : grid.axes) {
    knots.push_back(fmt::format("{} = {}", axis.name, axis.at(index / grid.stride(knots.size()) % axis.knots.size())));
  }
  fail(grid.file->at(grid.values[index].offset), "at {}, {} is {}, {}", fmt::join(knots, ", "),
       grid.outputs[index % grid.outputs.size()], to_text(grid.values[index]), why);
}

}  // namespace

void orient_axes(SourceGrid& grid, const Use& use) {
  for (std::size_t index = 0; index < grid.axes.size(); ++index) {
    const SourceAxis& axis = grid.axes[index];
    // The axes of an array that is read by index are made in order, and may be very long.
    if (grid.bare && use.interpolation == Interpolation::index) continue;
    axis.require_finite();
    const bool descending = descends(axis);
    check_order(axis, descending);
    if (axis.knots.size() == 2 && axis.at(0) == axis.at(1)) {
      fail(axis.where(1), "{} is {} again, and has no other knot; remove one of the two", axis.name, axis.at(1));
    }
    if (axis.knots.size() == 1 && grid.axes.size() == 1 && is_cubic(use.interpolation)) {
      fail(axis.where(0), "{} has only one knot, but interpolation = \"{}\" needs at least two", axis.name,
           name_of(use.interpolation));
    }
    if (descending) reverse_axis(grid, index);
  }
}

void check_numbers(const SourceGrid& grid, const Use& use) {
  const bool by_index = grid.bare && use.interpolation == Interpolation::index;
  for (std::size_t axis = 0; axis < grid.axes.size() && !by_index; ++axis) {
    check_knots(grid.axes[axis], use, use.scales.axes[axis]);
  }
  for (std::size_t i = 0; i < grid.values.size(); ++i) {
    if (const std::string why = misfit(grid.values[i], use); !why.empty()) refuse_value(grid, i, why);
  }
}

}  // namespace warptab::lut
