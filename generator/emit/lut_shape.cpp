#include "emit/lut_shape.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "base/enum_names.hpp"
#include "emit/literals.hpp"
#include "emit/lut_fields.hpp"
#include "manifest/lut_options.hpp"

namespace warptab {

template <>
inline constexpr auto enum_names<lookup::spacing> = std::to_array<Named<lookup::spacing>>({
    {lookup::spacing::uniform, "uniform"},
    {lookup::spacing::geometric, "geometric"},
    {lookup::spacing::binades, "binades"},
    {lookup::spacing::guessed, "guessed"},
    {lookup::spacing::indexed, "indexed"},
    {lookup::spacing::searched, "searched"},
    {lookup::spacing::solved, "solved"},
});

template <>
inline constexpr auto enum_names<lookup::method> = std::to_array<Named<lookup::method>>({
    {lookup::method::index, "index"},
    {lookup::method::nearest, "nearest"},
    {lookup::method::previous, "previous"},
    {lookup::method::linear, "linear"},
    {lookup::method::simplex, "simplex"},
    {lookup::method::hermite, "hermite"},
    {lookup::method::polynomial, "polynomial"},
});

}  // namespace warptab

namespace warptab::emit {
namespace {

using nlohmann::json;

/// As in "u16".
std::string enumerator_of(lookup::scalar type) {
  const char kind = detail::all_scalars::is_real(type) ? 'f' : detail::all_scalars::is_unsigned(type) ? 'u' : 'i';
  return fmt::format("{}{}", kind, 8 * lookup::size_of(type));
}

std::string field_literal(lookup::scalar value) { return "lookup::scalar::" + enumerator_of(value); }
std::string field_literal(lookup::outside value) { return fmt::format("lookup::outside::{}", name_of(value)); }
std::string field_literal(lookup::spacing value) { return fmt::format("lookup::spacing::{}", name_of(value)); }
std::string field_literal(lookup::method value) { return fmt::format("lookup::method::{}", name_of(value)); }

/// Decimal where that is short, and else hexadecimal. Both are exact.
std::string field_literal(double value) {
  const std::string decimal = fmt::format("{}", value);
  return decimal.size() <= 8 ? decimal : real_literal(value);
}

template <std::integral Whole>
std::string field_literal(Whole value) {
  return fmt::format("{}", value);
}

}  // namespace

json shape_parts(const lookup::shape& shape) {
  json parts = json::array();
  const auto add = [&](const std::string& part, const std::string& name, auto value, auto default_value) {
    if (value == default_value) return;
    if (parts.empty() || parts.back()["part"] != part) parts.push_back({{"part", part}, {"fields", json::array()}});
    parts.back()["fields"].push_back({{"name", name}, {"value", field_literal(value)}});
  };
  for_each_field("table", shape, lookup::shape{}, add);
  return parts;
}

std::string type_name(lookup::scalar type) {
  if (type == lookup::scalar::f32) return "float";
  if (type == lookup::scalar::f64) return "double";
  return "warptab::" + enumerator_of(type == lookup::scalar::f16 ? lookup::scalar::u16 : type);
}

}  // namespace warptab::emit
