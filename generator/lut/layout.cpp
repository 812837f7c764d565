#include "lut/layout.hpp"

#include <algorithm>
#include <bit>
#include <warptab/detail/lut/interpolate.hpp>

namespace warptab::lut {
namespace {

using lookup::scalar;

std::uint64_t room_for(const lookup::array& array) {
  return (std::uint64_t{array.records} * array.record_bytes() + 15) / 16 * 16;
}

lookup::grid describe(const Grid& grid, std::size_t members, bool is_double, const Layout& layout) {
  if (grid.axes.empty()) return {};
  lookup::grid shape{static_cast<const lookup::interpolant&>(grid)};
  shape.inputs = static_cast<int>(grid.axes.size());
  u32 records = 1;
  for (int input = shape.inputs; input-- > 0;) {
    const GridAxis& given = grid.axes[input];
    const bool indexed = given.shape.spacing == lookup::spacing::searched && layout.index_bytes != 0;
    lookup::axis& axis = shape.axes[input];
    axis = indexed ? indexed_shape(given, is_double, layout.index_bytes) : given.shape;
    axis.outside = grid.outside[input];
    axis.stride = records;
    records *= axis.records;
  }
  // Members with their own knots lie one after another on the axis itself.
  const bool own_knots = !grid.axes[0].extents.empty();
  if (own_knots) members = 1;
  if (members > 1) shape.member_stride = records;
  // An inverse reads one knot of its axis at a time.
  if (grid.method == lookup::method::linear && grid.solved_axis == lookup::no_axis)
    shape.gathered = std::min(layout.gathered, shape.inputs);
  // A difference of halves or integers is no number of their type, and a logarithm depends on the whole cell.
  shape.slopes =
      shape.gathered != 0 && grid.type <= scalar::f64 && (!grid.logarithmic || shape.gathered == shape.inputs);
  shape.terms = grid.terms << shape.gathered;
  std::ranges::copy(grid.term_bits, shape.term_bits);
  shape.values = {
      .type = grid.type, .records = static_cast<u32>(records * members), .width = shape.terms * shape.outputs};
  // Such families are large, so each knot lies in its record: the load that checks a guess then brings the values.
  const bool holds_knot = own_knots && !grid.axes[0].knots.empty() && shape.values.type == shape.axes[0].knots.type;
  if (holds_knot) shape.axes[0].knot_column = shape.values.width++;
  if (layout.padded) {
    const u32 bytes = shape.values.record_bytes();
    shape.values.width = (bytes < 16 ? std::bit_ceil(bytes) : (bytes + 15) / 16 * 16) / size_of(grid.type);
  }
  return shape;
}

template <class T>
void put(std::byte* array, std::size_t index, T number) {
  std::memcpy(array + index * sizeof number, &number, sizeof number);
}

/// Replaces the second of each pair in a record by the slope that the runtime would compute from the pair.
template <class Real>
void make_slopes(std::byte* record, const lookup::grid& shape, const GridAxis& last, u32 cell) {
  const bool has_width = !last.knots.empty() && last.has_next(cell);
  const Real width =
      has_width ? lookup::distance<Real>(last.knots[cell], last.knots[cell + 1], last.shape.logarithmic) : 1;
  Real base = 0;
  for (std::size_t pair = 0; pair < shape.terms * shape.outputs / 2; ++pair) {
    Real ends[2];
    std::memcpy(ends, record + pair * sizeof ends, sizeof ends);
    if (shape.logarithmic) {
      // An output's first number stays its value, and the others become logarithms of ratios to that.
      const bool is_first = 2 * pair % shape.terms == 0;
      if (is_first) base = ends[0];
      ends[0] = is_first ? 0 : lookup::distance(base, ends[0], true);
      ends[1] = lookup::distance(base, ends[1], true);
      if (!is_first) put(record, 2 * pair, ends[0]);
    }
    // No lookup ends in the empty cell of a jump.
    put<Real>(record, 2 * pair + 1, width == 0 ? 0 : lookup::slope_between(last.shape, ends[0], ends[1], width));
  }
}

/// The record that lies one step further along each axis whose bit is set in `corner`, where there is one.
std::size_t corner_record(const Grid& grid, const lookup::grid& shape, std::size_t record, u32 corner) {
  for (int input = shape.inputs - 1; corner != 0; --input, corner >>= 1) {
    const lookup::axis& axis = shape.axes[input];
    if (corner % 2 == 1 && grid.axes[input].has_next(record / axis.stride % axis.records)) record += axis.stride;
  }
  return record;
}

void put_values(std::byte* data, const Grid& grid, const lookup::grid& shape) {
  const std::size_t bytes = grid.terms * size_of(grid.type);
  const u32 corners = 1U << shape.gathered;
  for (std::size_t record = 0; record < shape.values.records; ++record) {
    std::byte* to = data + shape.values.offset + record * shape.values.record_bytes();
    for (u32 corner = 0; corner < corners; ++corner) {
      const std::byte* from = &grid.values[corner_record(grid, shape, record, corner) * grid.outputs * bytes];
      for (int output = 0; output < grid.outputs; ++output) {
        std::memcpy(to + (output * corners + corner) * bytes, from + output * bytes, bytes);
      }
    }
    if (!shape.slopes) continue;
    const u32 cell = record % grid.axes.back().shape.records;
    (grid.type == scalar::f64 ? make_slopes<double> : make_slopes<float>)(to, shape, grid.axes.back(), cell);
  }
}

template <class Real>
void put_extents(std::byte* array, std::span<const MemberExtent> extents) {
  using Word = detail::bits_of<Real>;
  for (const MemberExtent& member : extents) {
    const Word words[lookup::extent_words] = {std::bit_cast<Word>(static_cast<Real>(member.low)),
                                              std::bit_cast<Word>(static_cast<Real>(member.high)), member.first,
                                              member.last_knot, member.last_cell};
    std::memcpy(array, words, sizeof words);
    array += sizeof words;
  }
}

void put_grid(std::byte* data, const Grid& grid, const lookup::grid& shape, bool is_double) {
  put_values(data, grid, shape);
  for (int input = 0; input < shape.inputs; ++input) {
    const lookup::axis& axis = shape.axes[input];
    const std::vector<double>& knots = grid.axes[input].knots;
    for (std::size_t i = 0; i < knots.size(); ++i) {
      const std::size_t place = i * axis.knots.width + axis.knot_column;
      is_double ? put(data + axis.knots.offset, place, knots[i])
                : put<float>(data + axis.knots.offset, place, knots[i]);
    }
    (is_double ? put_extents<double> : put_extents<float>)(data + axis.extents.offset, grid.axes[input].extents);
    if (axis.buckets.records == 0) continue;
    const std::vector<u32>& lines = index_behind(grid.axes[input], axis).lines;
    std::memcpy(data + axis.buckets.offset, lines.data(), lines.size() * sizeof lines[0]);
  }
}

/// Calls visit(array, role, part, input) for each array that is not empty. Part 0 is the main grid.
template <class Shape, class Visit>
void visit_arrays(Shape& shape, Visit visit) {
  for (int part = 0; part <= (shape.shaped ? shape.inputs : 0); ++part) {
    auto& grid = part == 0 ? shape.main : shape.shapers[part - 1];
    if (grid.inputs != 0) visit(grid.values, Role::values, part, 0);
    for (int input = 0; input < grid.inputs; ++input) {
      auto& axis = grid.axes[input];
      if (axis.knots.records != 0 && axis.knot_column == 0) visit(axis.knots, Role::knots, part, input);
      if (axis.buckets.records != 0) visit(axis.buckets, Role::buckets, part, input);
      if (axis.extents.records != 0) visit(axis.extents, Role::extents, part, input);
    }
  }
}

}  // namespace

lookup::shape describe(const Form& form, const Layout& layout) {
  lookup::shape shape{static_cast<const lookup::signature&>(form)};
  shape.inputs = static_cast<int>(form.inputs());
  shape.outputs = static_cast<int>(form.outputs());
  shape.main = describe(form.main, form.members, form.is_double, layout);
  shape.shaped = !form.shapers.empty();
  for (std::size_t input = 0; input < form.shapers.size(); ++input) {
    shape.shapers[input] = describe(form.shapers[input], 1, form.is_double, layout);
  }
  u32 offset = 0;
  u32 number = 0;
  visit_arrays(shape, [&](lookup::array& array, auto... /*where*/) {
    array.offset = offset;
    array.number = number++;
    offset += room_for(array);
  });
  if (shape.main.axes[0].knot_column != 0) shape.main.axes[0].knots = shape.main.values;
  return shape;
}

std::vector<NamedArray> arrays_of(const lookup::shape& shape) {
  std::vector<NamedArray> arrays;
  visit_arrays(shape, [&](const lookup::array& array, Role role, int part, int input) {
    const char* noun = role == Role::values    ? "values"
                       : role == Role::knots   ? "knots"
                       : role == Role::buckets ? "buckets"
                                               : "extents";
    const bool numbered = role != Role::values && part == 0 && shape.main.inputs > 1;
    arrays.push_back(
        {(part == 0 ? "" : fmt::format("shaper_{}_", part - 1)) + noun + (numbered ? fmt::format("_{}", input) : ""),
         role, array});
  });
  return arrays;
}

std::uint64_t data_bytes(const lookup::shape& shape) {
  std::uint64_t bytes = 0;
  visit_arrays(shape, [&](const lookup::array& array, auto... /*where*/) { bytes += room_for(array); });
  return bytes;
}

std::vector<std::byte> lay_out(const Form& form, const lookup::shape& shape) {
  std::vector<std::byte> data(data_bytes(shape));
  put_grid(data.data(), form.main, shape.main, form.is_double);
  for (std::size_t input = 0; input < form.shapers.size(); ++input) {
    put_grid(data.data(), form.shapers[input], shape.shapers[input], form.is_double);
  }
  return data;
}

}  // namespace warptab::lut
