#include "plan/lut_layouts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>
#include <sstream>

#include "lut/interpolate/bucket_index.hpp"

namespace warptab::plan {
namespace {

/// A layout may multiply a table's size only up to this, beyond which no cache holds it.
constexpr std::uint64_t most_expanded_bytes = 6 << 20;
constexpr std::array<double, 10> index_sizes = {0, 0.0625, 0.125, 0.25, 0.5, 1, 2, 4, 8, 16};
constexpr std::array<std::uint32_t, 6> copy_counts = {1, 2, 4, 8, 16, 32};

/// Whether no axis would gain by more buckets.
bool has_fine_indexes(const lut::Form& form, const lookup::shape& shape) {
  const auto fine = [](const lut::Grid& grid, const lookup::grid& described) {
    for (int input = 0; input < described.inputs; ++input) {
      const lookup::axis& axis = described.axes[input];
      if (grid.axes[input].shape.spacing != lookup::spacing::searched) continue;
      if (axis.buckets.records != 0 && !lut::index_behind(grid.axes[input], axis).is_fine()) return false;
    }
    return true;
  };
  for (std::size_t input = 0; input < form.shapers.size(); ++input) {
    if (!fine(form.shapers[input], shape.shapers[input])) return false;
  }
  return fine(form.main, shape.main);
}

/// 1, and each length of run that the main values have the chunks for.
std::vector<std::uint32_t> possible_turns(const LutData& data) {
  const lookup::array& values = data.shape.main.values;
  std::vector<std::uint32_t> found = {1};
  if (values.records == 0 || values.chunk_bytes() < 4) return found;
  for (std::uint32_t turns = 2; turns <= std::min(values.chunks(), 8U); turns *= 2) found.push_back(turns);
  return found;
}

/// Sets `number` if `part` is the word followed by one of the choices.
template <class Number, class Choices>
void read_number(std::string_view part, std::string_view word, const Choices& choices, Number& number) {
  for (const Number choice : choices) {
    if (part == fmt::format("{}{}", word, choice)) number = choice;
  }
}

void read_part(std::string_view part, LutLayout& layout) {
  if (part == "slopes" || part == "pairs") layout.data.gathered = 1;
  if (part == "cells") layout.data.gathered = lookup::max_axes;
  if (part == "padded") layout.data.padded = true;
  if (part == "cached") layout.staging.values = lookup::staged_values::none;
  if (part == "part") layout.staging.values = lookup::staged_values::part;
  read_number(part, "index", index_sizes, layout.data.index_bytes);
  read_number(part, "x", copy_counts, layout.staging.copies);
  read_number(part, "knots", copy_counts, layout.staging.knot_copies);
  read_number(part, "buckets", copy_counts, layout.staging.bucket_copies);
  read_number(part, "turns", copy_counts, layout.staging.turns);
}

/// Stored manifests may also name a fit before the layout, and end with "mirrored". Neither changes a layout.
std::vector<std::string> parts_of_name(std::string_view name) {
  std::vector<std::string> parts;
  std::istringstream words{std::string(name)};
  for (std::string part; std::getline(words, part, '-');) {
    if (part == "plain" || part == "slopes" || part == "pairs" || part == "cells") parts.clear();
    if (part != "mirrored") parts.push_back(part);
  }
  return parts;
}

}  // namespace

LutData::LutData(const lut::Form& form, const lut::Layout& wanted)
    : layout(wanted),
      shape(lut::describe(form, wanted)),
      arrays(lut::arrays_of(shape)),
      bytes(lut::data_bytes(shape)) {}

bool LutData::has(lut::Role role) const { return std::ranges::count(arrays, role, &lut::NamedArray::role) != 0; }

std::vector<LayoutPart> layout_parts(const LutData& data, const lut::Staging& staging) {
  std::vector<LayoutPart> parts;
  const auto add = [&](bool applies, std::string name, std::string merit = "") {
    if (applies) parts.push_back({std::move(name), std::move(merit)});
  };
  const lookup::grid& grid = data.leading();
  add(grid.gathered == 0, "plain");
  add(grid.gathered == 1 && grid.slopes, "slopes", "each value beside its slope");
  add(grid.gathered == 1 && !grid.slopes, "pairs", "each value beside the next");
  add(grid.gathered > 1, "cells", "a cell's corners side by side");
  add(grid.values.width != grid.terms * grid.outputs + (grid.axes[0].knot_column != 0 ? 1 : 0), "padded",
      "records padded for wide loads");
  add(data.has(lut::Role::buckets) && data.layout.index_bytes != 0, fmt::format("index{}", data.layout.index_bytes),
      "an index in place of a search");
  add(staging.copies > 1, fmt::format("x{}", staging.copies),
      fmt::format("{} copies to avoid bank conflicts", staging.copies));
  add(staging.turns > 1, fmt::format("turns{}", staging.turns), "threads load a record's parts in different orders");
  add(staging.knot_copies > 1, fmt::format("knots{}", staging.knot_copies));
  add(staging.bucket_copies > 1, fmt::format("buckets{}", staging.bucket_copies));
  add(staging.values == lookup::staged_values::none, "cached", "except the values, which are read through the cache");
  add(staging.values == lookup::staged_values::part, "part",
      "except the values that do not fit, which are read through the cache");
  return parts;
}

std::string layout_name(const LutData& data, const lut::Staging& staging) {
  std::string name;
  for (const LayoutPart& part : layout_parts(data, staging)) name += (name.empty() ? "" : "-") + part.name;
  return name;
}

std::optional<LutLayout> parse_layout(std::string_view name, const lut::Form& form) {
  const std::vector<std::string> parts = parts_of_name(name);
  LutLayout layout;
  for (const std::string& part : parts) read_part(part, layout);
  const LutData data(form, layout.data);
  const lut::Staging& staging = layout.staging;
  const bool whole = staging.values == lookup::staged_values::all;
  if (std::ranges::count(possible_turns(data), staging.turns) == 0) return std::nullopt;
  if (!whole && (data.shape.main.inputs == 0 || staging.copies * staging.turns != 1)) return std::nullopt;
  if (staging.values == lookup::staged_values::none && !data.has(lut::Role::knots)) return std::nullopt;
  // A part that is unknown, or that does not apply to this table, does not come back.
  if (layout_name(data, staging) != fmt::to_string(fmt::join(parts, "-"))) return std::nullopt;
  return layout;
}

std::vector<std::shared_ptr<const LutData>> data_layouts(const lut::Form& form) {
  std::vector<std::shared_ptr<const LutData>> found;
  std::set<std::pair<int, std::uint64_t>> seen;
  for (const int gathered : {0, 1, lookup::max_axes}) {
    for (const bool padded : {false, true}) {
      for (const double index_bytes : index_sizes) {
        const auto next = std::make_shared<const LutData>(form, lut::Layout{gathered, padded, index_bytes});
        if (!found.empty() && next->bytes > std::max(most_expanded_bytes, found[0]->bytes * 3 / 2)) break;
        const bool is_new = seen.emplace(next->leading().gathered, next->bytes).second;
        if (is_new) found.push_back(next);
        if (index_bytes == 0 ? !is_new : has_fine_indexes(form, next->shape)) break;
      }
    }
  }
  return found;
}

bool has_coarse_index(const lut::Form& form, const LutData& data) {
  return data.layout.index_bytes < 1 && !has_fine_indexes(form, data.shape);
}

std::vector<lut::Staging> stagings(const LutData& data) {
  const lookup::array& values = data.shape.main.values;
  std::vector<lut::Staging> of_values;
  for (const std::uint32_t copies : copy_counts) {
    // A copy of a byte takes a whole word, which leaves fewer records in a row of the banks. A few copies lose by that.
    if (values.chunk_bytes() < 4 && copies > 1 && copies < 16) continue;
    for (const std::uint32_t turns : possible_turns(data)) {
      const bool fits_row = copies * turns * values.chunk_bytes() <= lookup::bank_row_bytes;
      if (fits_row) of_values.push_back({.copies = copies, .turns = turns});
    }
  }
  if (!data.has(lut::Role::knots)) return of_values;
  if (values.records != 0) of_values.push_back({.values = lookup::staged_values::none});

  std::vector<lut::Staging> found;
  for (lut::Staging staging : of_values) {
    for (const std::uint32_t knot_copies : {1, 4, 8, 16, 32}) {
      for (const std::uint32_t bucket_copies : {1, 8, 32}) {
        staging.knot_copies = knot_copies;
        staging.bucket_copies = bucket_copies;
        if (bucket_copies == 1 || data.has(lut::Role::buckets)) found.push_back(staging);
      }
    }
  }
  return found;
}

std::uint32_t turns_in_place(const LutData& data) {
  std::uint32_t most = 1;
  for (const std::uint32_t turns : possible_turns(data)) {
    if (data.shape.main.values.chunks() % turns == 0) most = turns;
  }
  return most;
}

}  // namespace warptab::plan
