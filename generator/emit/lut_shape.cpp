#include "emit/lut_shape.hpp"

#include <fmt/format.h>

#include <array>
#include <nlohmann/json.hpp>

#include "emit/literals.hpp"

namespace warptab::emit {
namespace {

using nlohmann::json;

template <class Enum, std::size_t Size>
std::string enumerator(std::string_view type, const std::array<std::string_view, Size>& names, Enum value) {
  return fmt::format("lookup::{}::{}", type, names.at(static_cast<std::size_t>(value)));
}

std::string literal(lookup::scalar value) {
  return enumerator(
      "scalar",
      std::to_array<std::string_view>({"f32", "f64", "f16", "i8", "u8", "i16", "u16", "i32", "u32", "i64", "u64"}),
      value);
}
std::string literal(lookup::outside value) {
  return enumerator("outside", std::to_array<std::string_view>({"clamp", "extrapolate", "wrap", "nan"}), value);
}
std::string literal(lookup::spacing value) {
  return enumerator("spacing",
                    std::to_array<std::string_view>({"uniform", "binades", "guessed", "indexed", "searched"}), value);
}
std::string literal(lookup::method value) {
  return enumerator("method",
                    std::to_array<std::string_view>({"index", "nearest", "linear", "simplex", "hermite", "polynomial"}),
                    value);
}

/// Decimal where that is short, and else hexadecimal. Both are exact.
std::string literal(double value) {
  const std::string decimal = fmt::format("{}", value);
  return decimal.size() <= 8 ? decimal : real_literal(value);
}

template <class Whole>
std::string literal(Whole value) {
  return fmt::format("{}", value);
}

/// The fields of one struct.
template <class Struct>
class Part {
 public:
  Part(std::string name, const Struct& given) : name_(std::move(name)), given_(given) {}

  template <class T>
  Part& operator()(std::string_view field, T Struct::*member) {
    if (given_.*member != Struct{}.*member) add(field, literal(given_.*member));
    return *this;
  }

  Part& operator()(std::string_view field, lookup::array Struct::*member) {
    const lookup::array& array = given_.*member;
    if (array.records == 0) return *this;
    const std::string staging =
        array.staged == 0 ? "" : fmt::format(", {}, {}, {}", array.staged, array.copies, array.staged_offset);
    add(field,
        fmt::format("{{{}, {}, {}, {}{}}}", literal(array.type), array.offset, array.records, array.width, staging));
    if (array.turns != 1) add(fmt::format("{}.turns", field), literal(array.turns));
    if (array.mirrored) add(fmt::format("{}.mirrored", field), literal(true));
    return *this;
  }

  Part& add(std::string_view field, const std::string& value) {
    fields_.push_back({{"name", field}, {"value", value}});
    return *this;
  }

  void append_to(json& parts) const {
    if (!fields_.empty()) parts.push_back({{"part", name_}, {"fields", fields_}});
  }

 private:
  std::string name_;
  const Struct& given_;
  json fields_ = json::array();
};

// clang-format off
void add_axis(json& parts, std::string name, const lookup::axis& given) {
  using lookup::axis;
  Part(std::move(name), given)
      ("spacing", &axis::spacing)("low", &axis::low)("high", &axis::high)("records", &axis::records)
      ("stride", &axis::stride)("last_cell", &axis::last_cell)("density", &axis::density)("origin", &axis::origin)
      ("scale", &axis::scale)("offset", &axis::offset)("top", &axis::top)("cells", &axis::cells)
      ("split", &axis::split)("first_piece", &axis::first_piece)("knots", &axis::knots)("buckets", &axis::buckets)
      ("slope_bits", &axis::slope_bits)("fraction_bits", &axis::fraction_bits)("middle", &axis::middle)
      ("last_place", &axis::last_place)("one_step", &axis::one_step)
      ("logarithmic", &axis::logarithmic)("absolute", &axis::absolute)
      ("folded", &axis::folded)("fold", &axis::fold)("mirror", &axis::mirror)
      ("mirror_records", &axis::mirror_records)("inward_cells", &axis::inward_cells)("degree", &axis::degree)
      .append_to(parts);
}

void add_grid(json& parts, const std::string& name, const lookup::grid& given) {
  using lookup::grid;
  Part part(name, given);
  part("method", &grid::method)("outside", &grid::outside)("inputs", &grid::inputs)("outputs", &grid::outputs)
      ("member_stride", &grid::member_stride)("values", &grid::values)("terms", &grid::terms)
      ("gathered", &grid::gathered)("slopes", &grid::slopes)("logarithmic", &grid::logarithmic);
  for (int term = 0; term < lookup::max_packed_terms; ++term) {
    if (given.term_bits[term] != 0) part.add(fmt::format("term_bits[{}]", term), literal(given.term_bits[term]));
  }
  part.append_to(parts);
  for (int input = 0; input < given.inputs; ++input) {
    add_axis(parts, fmt::format("{}.axes[{}]", name, input), given.axes[input]);
  }
}

}  // namespace

json shape_parts(const lookup::shape& shape) {
  using table = lookup::shape;
  json parts = json::array();
  Part("table", shape)
      ("is_double", &table::is_double)("inputs", &table::inputs)("outputs", &table::outputs)("family", &table::family)
      ("members", &table::members)("first_member", &table::first_member)("shaped", &table::shaped)
      ("shared_bytes", &table::shared_bytes)
      .append_to(parts);
  add_grid(parts, "table.main", shape.main);
  for (int input = 0; shape.shaped && input < shape.inputs; ++input) {
    add_grid(parts, fmt::format("table.shapers[{}]", input), shape.shapers[input]);
  }
  return parts;
}
// clang-format on

}  // namespace warptab::emit
