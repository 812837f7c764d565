// A lookup table as the JSON that templates/lut.cuh.j2 and lut.cu.j2 arrange.
#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <nlohmann/json.hpp>

#include "emit/literals.hpp"
#include "emit/lut_shape.hpp"
#include "emit/model.hpp"
#include "lut/interpolate/filter_error.hpp"
#include "manifest/names.hpp"
#include "plan/lut_plan.hpp"

namespace warptab::emit {
namespace {

using lookup::method;
using lookup::scalar;
using nlohmann::json;

std::uint64_t word_at(std::span<const std::byte> data, const lookup::array& array, std::size_t index) {
  std::uint64_t word = 0;
  std::memcpy(&word, &data[array.offset + index * size_of(array.type)], size_of(array.type));
  return word;
}

double real_of(std::uint64_t word, scalar type) {
  return type == scalar::f64 ? std::bit_cast<double>(word) : std::bit_cast<float>(static_cast<std::uint32_t>(word));
}

std::string number_literal(std::uint64_t word, scalar type) {
  const int bits = 8 * size_of(type);
  if (type == scalar::f32) return real_literal(static_cast<float>(real_of(word, type)));
  if (type == scalar::f64) return real_literal(real_of(word, type));
  if (type == scalar::f16) return fmt::format("0x{:04x}", word);
  if (type == scalar::u8 || type == scalar::u16) return fmt::format("{}", word);
  if (type == scalar::u32 || type == scalar::u64) return word_literal(word, bits);
  const std::int64_t value = static_cast<std::int64_t>(word << (64 - bits)) >> (64 - bits);
  // The least 64-bit integer has no literal.
  return value == INT64_MIN ? "-9223372036854775807 - 1" : fmt::format("{}", value);
}

std::string record_text(const lookup::grid& grid) {
  const std::string each = grid.outputs > 1 ? ", for each output in turn" : "";
  if (grid.method == method::index) return "The entries" + each;
  if (grid.method == method::hermite) return "At each knot, the value and its mixed derivatives" + each;
  if (grid.method == method::polynomial) {
    return fmt::format("Each cell's coefficients, lowest first{}{}",
                       grid.values.type > scalar::f64 ? " and packed" : "", each);
  }
  if (grid.gathered > 1) return "At each knot, the corners of its cell" + each;
  if (grid.gathered == 1)
    return fmt::format("At each knot, the value and the {}{}", grid.slopes ? "slope" : "next", each);
  return "The value at each knot" + each;
}

std::string array_comment(const lut::NamedArray& part, const lookup::shape& shape) {
  if (part.role == lut::Role::knots) return "The knots";
  if (part.role == lut::Role::buckets) return "For each bucket, a line that guesses the cell";
  if (part.role == lut::Role::extents)
    return "For each member, the bits of its ends, its first knot, its last knot and its last cell";
  const lookup::grid& grid = part.name == "values" ? shape.main : shape.shapers[0];
  if (grid.axes[0].knot_column != 0) return record_text(grid) + ", and then the knot itself";
  return record_text(grid) + (grid.inputs > 1 ? ". The last input varies fastest" : "");
}

json array_model(const lut::NamedArray& part, const lookup::shape& shape, std::span<const std::byte> data) {
  const lookup::array& array = part.array;
  const std::size_t size = std::size_t{array.records} * array.width;
  std::string comment = array_comment(part, shape);
  // Infinities and NaNs have no literals.
  scalar written = array.type;
  for (std::size_t i = 0; i < size && written <= scalar::f64; ++i) {
    if (!std::isfinite(real_of(word_at(data, array, i), written)))
      written = written == scalar::f64 ? scalar::u64 : scalar::u32;
  }
  if (written != array.type || written == scalar::f16) comment += ", as bits";
  std::vector<std::string> literals;
  for (std::size_t i = 0; i < size; ++i) literals.push_back(number_literal(word_at(data, array, i), written));
  const std::size_t most = written == scalar::f32 ? 6 : size_of(written) == 8 ? 4 : size_of(written) == 4 ? 8 : 12;
  const std::size_t per_row = array.width <= most ? std::bit_floor(most / array.width) * array.width : 4;
  return {{"name", part.name},
          {"type", type_name(written)},
          {"size", size},
          {"comment", comment + '.'},
          {"rows", literal_rows(literals, per_row)}};
}

/// As in "slopes_index0_25".
std::string layout_identifier(const plan::LutData& data) {
  std::string name = plan::layout_name(data, {});
  std::ranges::replace_if(
      name, [](char letter) { return letter == '-' || letter == '.'; }, '_');
  return name;
}

json string_model(std::span<const std::byte> data) {
  // The literal has a closing zero.
  return {{"bytes", data.size() + 1}, {"size", byte_size(data.size())}, {"lines", string_lines(data)}};
}

json data_model(const lut::Form& form, const plan::LutPlan::Data& held, bool in_constant) {
  const lookup::shape& shape = held.data->shape;
  std::vector<std::byte> data;
  if (held.embedding != plan::Embedding::none) data = lut::lay_out(form, shape);
  const std::string real = form.is_double ? "double" : "float";
  const bool gives_entries = shape.main.method == method::index && shape.main.values.type != scalar::f16;
  json model = {{"name", layout_identifier(*held.data)},
                {"real", real},
                {"value_type", gives_entries ? type_name(shape.main.values.type) : real},
                {"in_constant", in_constant},
                {"shape", shape_parts(shape)},
                {"arrays", json::array()},
                {"packed", nullptr},
                {"linked", nullptr},
                {"embedded", nullptr}};
  switch (held.embedding) {
    case plan::Embedding::numbers_in_header:
      for (const lut::NamedArray& part : held.data->arrays) model["arrays"].push_back(array_model(part, shape, data));
      break;
    case plan::Embedding::string_in_header:
      model["packed"] = string_model(data);
      break;
    case plan::Embedding::string_in_source:
      model["linked"] = string_model(data);
      break;
    case plan::Embedding::binary_file:
      model["linked"] = {{"bytes", data.size()}, {"size", byte_size(data.size())}};
      model["embedded"] = {{"data", std::string(reinterpret_cast<const char*>(data.data()), data.size())},
                           {"checksum", fmt::format("{:016x}", XXH3_64bits(data.data(), data.size()))}};
      break;
    case plan::Embedding::none:
      model["linked"] = {{"bytes", held.data->bytes}, {"size", byte_size(held.data->bytes)}};
      break;
  }
  return model;
}

std::string name_or(const std::vector<std::string>& names, std::size_t i, std::string_view kind) {
  return i < names.size() && !names[i].empty() ? comment_text(names[i]) : fmt::format("{} {}", kind, i + 1);
}

std::string axis_text(const lookup::axis& axis, const lut::Form& form) {
  const auto number = [&](double value) {
    return form.is_double ? fmt::format("{}", value) : fmt::format("{}", static_cast<float>(value));
  };
  const std::string range = fmt::format("from {} to {}", number(axis.low), number(axis.high));
  if (axis.spacing == lookup::spacing::solved) return range;
  if (axis.extents.records != 0) return fmt::format("{} knots in all, each member's own, {}", axis.records, range);
  if (form.main.method == method::index) return "an index " + range;
  if (axis.spacing == lookup::spacing::geometric)
    return fmt::format("{} knots {}, even in the logarithm", axis.records, range);
  if (form.error && form.main.method == method::polynomial) return fmt::format("{}, in {} pieces", range, axis.records);
  const bool even = axis.spacing == lookup::spacing::uniform;
  return fmt::format("{} {}knots {}", axis.records, even ? "evenly spaced " : "", range);
}

std::string_view outside_text(Outside rule) {
  switch (rule) {
    case Outside::clamp:
      return "is moved to its nearer end";
    case Outside::extrapolate:
      return "continues the end cell";
    case Outside::wrap:
      return "is moved by whole periods";
    case Outside::nan:
      return "gives NaN";
    case Outside::zero:
      return "gives 0";
    case Outside::tangent:
      return "follows the tangent at the end";
  }
  return {};
}

/// The fields of a struct that names a table's outputs or inputs. One of them, or very many, get none.
std::vector<std::string> field_names(const std::vector<std::string>& names, std::string_view kind) {
  constexpr std::size_t most_fields = 256;
  std::vector<std::string> fields;
  if (names.size() < 2 || names.size() > most_fields) return fields;
  for (const std::string& name : names) {
    // A unit, as in "energy [eV]", is no part of the name.
    const std::string bare = name.substr(0, name.find_first_of("[(", 1));
    std::string field = manifest::to_identifier(bare.substr(0, bare.find_last_not_of(' ') + 1));
    // C++ takes neither a number nor a keyword for a name, and to_identifier marks those for a namespace.
    if (field.find("tables") != std::string::npos && name.find("tables") == std::string::npos) {
      field = fmt::format("{}{}", kind, fields.size() + 1);
    }
    std::string unique = field;
    for (int copy = 2; std::ranges::count(fields, unique) != 0; ++copy) unique = fmt::format("{}{}", field, copy);
    fields.push_back(unique);
  }
  return fields;
}

std::vector<std::string> summary(const lut::Table& table) {
  const lut::Form& form = table.form;
  std::vector<std::string> lines = {fmt::format("A lookup table: {}.", form.method)};
  if (form.family) {
    lines.push_back(fmt::format("  member: from {} to {}", form.first_member, form.first_member + form.members - 1));
  }
  for (std::size_t i = 0; i < form.inputs(); ++i) {
    lines.push_back(
        fmt::format("  input:  {}, {}", name_or(table.input_names, i, "number"), axis_text(form.input_axis(i), form)));
  }
  for (std::size_t i = 0; i < form.outputs(); ++i)
    lines.push_back("  output: " + name_or(table.output_names, i, "number"));
  const std::vector<Outside> rules = form.outside_rules();
  if (std::ranges::count(rules, rules[0]) == std::ssize(rules)) {
    lines.push_back(fmt::format("An input outside the domain {}.", outside_text(rules[0])));
  } else {
    for (std::size_t i = 0; i < rules.size(); ++i) {
      lines.push_back(
          fmt::format("Outside its domain, {} {}.", name_or(table.input_names, i, "input"), outside_text(rules[i])));
    }
  }
  if (form.error) {
    for (const std::string& sentence : form.error->statement) lines.push_back(comment_text(sentence));
  }
  return lines;
}

/// The arguments of a call, as in "(member, x)".
std::string call_text(const lut::Form& form) {
  const bool indexed = form.main.method == method::index;
  std::vector<std::string> arguments;
  if (form.family) arguments.emplace_back("member");
  for (std::size_t i = 1; i <= form.inputs(); ++i) {
    arguments.push_back((indexed ? "index" : "x") + (form.inputs() == 1 ? "" : std::to_string(i)));
  }
  return indexed ? fmt::format("[{}]", fmt::join(arguments, "][")) : fmt::format("({})", fmt::join(arguments, ", "));
}

/// A placement's constants, where they differ from the runtime's lookup::layout_defaults.
json reader_model(std::string name, const plan::LutPlacement& placement, int warp_size) {
  json constants = json::array();
  const auto add = [&](bool differs, std::string_view constant, const std::string& value) {
    if (differs) constants.push_back({{"name", constant}, {"value", value}});
  };
  const Storage storage = placement.storage;
  const std::string_view enumerator =
      storage == Storage::constant_expression ? "constant_expression" : name_of(storage);
  add(storage != Storage::global, "held_in", fmt::format("warptab::detail::storage::{}", enumerator));
  add(placement.filtered, "filtered", "true");
  add(storage == Storage::warp, "warp_size", std::to_string(warp_size));
  add(placement.group_words != 2, "group_words", fmt::format("{}u", placement.group_words));
  add(placement.staging.turns != 1, "turns", fmt::format("{}u", placement.staging.turns));
  add(placement.alternates, "alternates", "true");
  add(placement.staging.values == lookup::staged_values::part, "staged", "lookup::staged_values::part");
  add(placement.staging.values == lookup::staged_values::none, "staged", "lookup::staged_values::none");
  return {{"name", std::move(name)}, {"layout", layout_identifier(*placement.data)}, {"constants", constants}};
}

json option_model(const plan::LutOption& option) {
  const plan::LutPlacement& placement = option.placement;
  std::vector<std::string> arrays;
  for (const lookup::staged_array& array : placement.staged.arrays) {
    arrays.push_back(fmt::format("{{{}, {}}}", array.offset, array.copies));
  }
  const detail::staging_cost& cost = option.cost;
  return {{"name",
           fmt::format("{} ({})", name_of(placement.storage), plan::layout_name(*placement.data, placement.staging))},
          {"literal",
           fmt::format("{{{{{}, {}, {:.2f}f, {:.2f}f}}, {{{}, {}, {{{}}}}}}}", cost.shared_bytes, cost.cached_bytes,
                       cost.cycles, cost.miss_cycles, option.form, placement.staged.records, fmt::join(arrays, ", "))}};
}

}  // namespace

json model(const lut::Table& table, const plan::LutPlan& plan, const manifest::LutOptions& options,
           const manifest::Manifest& manifest) {
  const lut::Form& form = table.form;
  const bool constant = plan.direct.storage == Storage::constant;
  json model = {
      {"summary", summary(table)}, {"call", call_text(form)}, {"memory", constant ? "__constant__" : "__device__"},
      {"shared_budget", nullptr},  {"uploaded", nullptr},     {"filter_error", nullptr}};
  model["fields"] = {{"output", field_names(table.output_names, "output")},
                     {"input", field_names(table.input_names, "input")}};
  if (manifest.shared_budget) model["shared_budget"] = std::min<std::uint64_t>(*manifest.shared_budget, INT32_MAX);

  std::size_t array_count = 0;
  for (const plan::LutPlan::Data& held : plan.data) {
    model["forms"].push_back(data_model(form, held, constant && !*options.upload));
    array_count = std::max(array_count, held.data->arrays.size());
  }
  model["array_count"] = array_count;
  model["readers"].push_back(reader_model("direct_form", plan.direct, manifest.warp_size));
  for (std::size_t i = 0; i < plan.staged.size(); ++i) {
    model["readers"].push_back(reader_model(fmt::format("staged_form_{}", i + 1), plan.staged[i], manifest.warp_size));
  }
  for (const plan::LutOption& option : plan.options) model["options"].push_back(option_model(option));

  if (*options.filter == Filter::hardware) {
    const lut::MeasuredError::Worst worst = lut::filter_error(form);
    // Rounded up to the digits shown.
    model["filter_error"] = {{"size", fmt::format("{:.2e}", worst.error * 1.005)},
                             {"at", fmt::format("{:.7g}", fmt::join(worst.at, ", "))}};
  }
  if (*options.upload) {
    const lookup::array& values = plan.direct.data->shape.main.values;
    const std::size_t bytes = std::size_t{values.records} * values.record_bytes();
    model["uploaded"] = {{"type", type_name(values.type)}, {"size", bytes / size_of(values.type)}, {"bytes", bytes}};
  }
  return model;
}

}  // namespace warptab::emit
