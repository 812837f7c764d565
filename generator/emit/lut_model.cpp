// A lookup table as the JSON that templates/lut.cuh.j2 and lut.cu.j2 arrange.
#include <fmt/format.h>

#include <array>
#include <bit>
#include <cmath>
#include <nlohmann/json.hpp>

#include "emit/literals.hpp"
#include "emit/lut_shape.hpp"
#include "emit/model.hpp"
#include "lut/interpolate/filter_error.hpp"
#include "plan/lut_candidates.hpp"
#include "plan/planner.hpp"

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
  if (part.name.find("knots") != std::string::npos) return "The knots";
  if (part.name.find("buckets") != std::string::npos) return "For each bucket, a line that guesses the cell";
  const lookup::grid& grid = part.name == "values" ? shape.main : shape.shapers[0];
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

json form_model(std::string_view name, const lut::Form& form, const lookup::shape& shape, std::string_view storage,
                const manifest::Manifest& manifest) {
  const std::vector<std::byte> data = lut::lay_out(form, shape);
  const std::string real = form.is_double ? "double" : "float";
  const bool gives_entries = shape.main.method == method::index && shape.main.values.type != scalar::f16;
  json model = {{"name", name},
                {"real", real},
                {"value_type", gives_entries ? type_name(shape.main.values.type) : real},
                {"storage", storage},
                {"shape", shape_parts(shape)},
                {"arrays", json::array()},
                {"linked", nullptr}};
  if (data.size() > manifest.inline_limit) {
    // The literal has a closing zero.
    model["linked"] = {{"bytes", data.size() + 1}, {"size", byte_size(data.size())}, {"lines", string_lines(data)}};
    return model;
  }
  for (const lut::NamedArray& part : lut::arrays_of(shape)) model["arrays"].push_back(array_model(part, shape, data));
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
  if (form.main.method == method::index) return "an index " + range;
  if (!form.name.empty()) return fmt::format("{}, in {} pieces", range, axis.records);
  const bool even = axis.spacing == lookup::spacing::uniform;
  return fmt::format("{} {}knots {}", axis.records, even ? "evenly spaced " : "", range);
}

std::vector<std::string> summary(const lut::Table& table, const plan::LutPlacement& placement) {
  const lut::Form& form = *placement.form;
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
  constexpr std::array<std::string_view, 4> rules = {"is moved to its nearer end", "continues the end cell",
                                                     "is moved by whole periods", "gives NaN"};
  const Outside outside = form.shapers.empty() ? form.main.outside : form.shapers[0].outside;
  lines.push_back(fmt::format("An input outside the domain {}.", rules.at(static_cast<std::size_t>(outside))));
  if (form.error) {
    for (const std::string& sentence : form.error->statement) lines.push_back(comment_text(sentence));
  }
  lines.push_back(
      fmt::format("Storage: {}, {}.", plan::describe(placement.candidate), byte_size(placement.candidate.bytes)));
  return lines;
}

std::string_view storage_enumerator(const plan::LutPlacement& placement) {
  if (placement.filtered) return "filtered";
  const Storage storage = placement.candidate.storage;
  return storage == Storage::constant_expression ? "constant_expression" : plan::storage_name(storage);
}

/// Another layout for direct calls, where the planned one does not suit them. One that outgrows the header would take
/// them away, and a coarse index, which saves a block's shared memory, costs a CPU's vectors many second tries.
std::optional<lookup::shape> direct_shape(const plan::LutPlacement& placement, const manifest::Manifest& manifest) {
  std::vector<lut::Layout> layouts;
  const lut::Layout& planned = placement.layout;
  if (placement.candidate.storage == Storage::shared && planned.index_bytes > 0 && planned.index_bytes < 2) {
    layouts = {{planned.gathered, planned.padded, 2}};
  }
  if (placement.candidate.bytes > manifest.inline_limit) layouts = {{.index_bytes = 2}, {}};
  for (const lut::Layout& layout : layouts) {
    const lookup::shape shape = lut::describe(*placement.form, layout);
    const std::uint64_t bytes = lut::data_bytes(shape);
    if (bytes <= manifest.inline_limit && bytes != placement.candidate.bytes) return shape;
  }
  return std::nullopt;
}

}  // namespace

json model(const lut::Table& table, const plan::Candidate& chosen, const manifest::LutOptions& options,
           const manifest::Manifest& manifest) {
  const plan::LutPlacement placement = plan::placement_of(table, chosen, options, manifest);
  const lut::Form& form = *placement.form;
  json model = {{"summary", summary(table, placement)},
                {"memory", chosen.storage == Storage::constant ? "__constant__" : "__device__"},
                {"uploaded", nullptr},
                {"filter_error", nullptr},
                {"forms", json::array()}};

  if (const std::optional<lookup::shape> direct = direct_shape(placement, manifest)) {
    model["forms"].push_back(form_model("compact", form, *direct, "global", manifest));
  }
  model["forms"].push_back(form_model("planned", form, placement.shape, storage_enumerator(placement), manifest));

  if (placement.filtered) {
    const lut::MeasuredError::Worst worst = lut::filter_error(form);
    // Rounded up to the digits shown.
    model["filter_error"] = {{"size", fmt::format("{:.2e}", worst.error * 1.005)},
                             {"at", fmt::format("{:.7g}", fmt::join(worst.at, ", "))}};
  }
  if (*options.upload) {
    const lookup::array& values = placement.shape.main.values;
    const std::size_t bytes = std::size_t{values.records} * values.record_bytes();
    model["uploaded"] = {{"type", type_name(values.type)}, {"size", bytes / size_of(values.type)}, {"bytes", bytes}};
  }
  return model;
}

}  // namespace warptab::emit
