#include "plan/lut_layouts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace warptab::plan {
namespace {

/// A layout may multiply a table's size only up to this, beyond which no cache holds it.
constexpr std::uint64_t most_expanded_bytes = 6 << 20;
/// What the cache holds beside two blocks with the default budget.
constexpr std::uint64_t most_mirror_bytes = 136 << 10;

bool has_array(const lookup::shape& shape, lookup::array lookup::axis::*array) {
  const auto has = [&](const lookup::grid& grid) {
    return std::ranges::any_of(grid.axes, [&](const lookup::axis& axis) { return (axis.*array).records != 0; });
  };
  return has(shape.main) || std::ranges::any_of(shape.shapers, has);
}

/// Whether no axis would gain by more buckets.
bool has_fine_indexes(const lut::Form& form, const lookup::shape& shape) {
  const auto fine = [](const lut::Grid& grid, const lookup::grid& described) {
    for (int input = 0; input < described.inputs; ++input) {
      const lookup::axis& axis = described.axes[input];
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
std::vector<std::uint32_t> possible_turns(const lookup::shape& shape) {
  const lookup::array& values = shape.main.values;
  std::vector<std::uint32_t> found = {1};
  if (values.records == 0 || values.chunk_bytes() < 4) return found;
  for (std::uint32_t turns = 2; turns <= std::min(values.chunks(), 8U); turns *= 2) found.push_back(turns);
  return found;
}

void name_turns(NamedLayout& layout, std::uint32_t turns) {
  if (turns > 1) layout.add(fmt::format("turns{}", turns), "lanes read a record's parts in different orders");
}

NamedLayout with_staging(NamedLayout layout, const lookup::shape& shape, const lut::Staging& staging) {
  layout.shape = shape;
  if (staging.copies > 1) {
    layout.add(fmt::format("x{}", staging.copies), fmt::format("{} copies against bank conflicts", staging.copies));
  }
  name_turns(layout, staging.turns);
  if (staging.knot_copies > 1) layout.add(fmt::format("knots{}", staging.knot_copies), "", false);
  if (staging.bucket_copies > 1) layout.add(fmt::format("buckets{}", staging.bucket_copies), "", false);
  if (staging.mirrored) layout.add("mirrored", "more copies in the cache for half of each warp");
  if (staging.copies == 0) layout.add("cached", "the values left to the cache");
  return layout;
}

/// The stagings of the main values, each with one copy of the axes.
std::vector<lut::Staging> value_stagings(const lookup::shape& shape, bool in_header) {
  const lookup::array& values = shape.main.values;
  // The runtime reads a mirror's record as one pair.
  const bool mirrors = in_header && shape.main.gathered == 1 && values.width == 2 && shape.main.inputs == 1 &&
                       !shape.main.logarithmic && values.chunk_bytes() >= 8 &&
                       values.mirror_bytes() <= most_mirror_bytes;
  std::vector<lut::Staging> found;
  for (const std::uint32_t copies : {1, 2, 4, 8, 16, 32}) {
    for (const std::uint32_t turns : possible_turns(shape)) {
      const std::uint32_t row = copies * turns * values.chunk_bytes();
      if (turns == 1 || row <= lookup::bank_row_bytes) found.push_back({.copies = copies, .turns = turns});
    }
    if (mirrors && copies * values.chunk_bytes() < 64) found.push_back({.copies = copies, .mirrored = true});
  }
  if (values.records != 0 && has_array(shape, &lookup::axis::knots)) found.push_back({.copies = 0});
  return found;
}

/// Tells apart the stagings that differ in more than their names.
std::vector<std::uint32_t> granted(const lookup::shape& shape) {
  std::vector<std::uint32_t> found = {shape.main.values.turns, shape.main.values.mirrored ? 1U : 0U};
  for_each_array(shape, [&](const lookup::array& array) { found.push_back(array.staged * array.copies); });
  return found;
}

}  // namespace

void NamedLayout::add(std::string_view part, std::string feature, bool of_values) {
  name += fmt::format("{}{}", name.empty() ? "" : "-", part);
  if (of_values) values_name += part;
  if (!feature.empty()) features.push_back(std::move(feature));
}

const lookup::grid& leading_grid(const lookup::shape& shape) {
  return shape.main.inputs != 0 ? shape.main : shape.shapers[0];
}

NamedLayout named_layout(const lut::Form& form, const lut::Layout& layout) {
  NamedLayout found{.layout = layout, .shape = lut::describe(form, layout)};
  const lookup::grid& grid = leading_grid(found.shape);
  if (!form.name.empty()) found.add(form.name);
  if (grid.gathered == 0) found.add("plain");
  if (grid.gathered == 1 && grid.slopes) found.add("slopes", "each value beside its slope");
  if (grid.gathered == 1 && !grid.slopes) found.add("pairs", "each value beside the next");
  if (grid.gathered > 1) found.add("cells", "a cell's corners side by side");
  if (grid.values.width != grid.terms * grid.outputs) found.add("padded", "records padded for wide loads");
  if (has_array(found.shape, &lookup::axis::buckets)) {
    found.add(fmt::format("index{}", layout.index_bytes), "a bucket index in place of a search", false);
    found.is_coarse = layout.index_bytes < 1 && !has_fine_indexes(form, found.shape);
  }
  return found;
}

std::vector<NamedLayout> data_layouts(const lut::Form& form, bool uploaded, bool all) {
  std::vector<NamedLayout> found;
  std::set<std::pair<int, std::uint64_t>> seen;
  for (const int gathered : {0, 1, lookup::max_axes}) {
    for (const bool padded : {false, true}) {
      if (uploaded && (gathered != 0 || padded)) continue;
      for (const double index_bytes : {0.0, 0.0625, 0.125, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0}) {
        NamedLayout next = named_layout(form, {gathered, padded, index_bytes});
        const std::uint64_t bytes = lut::data_bytes(next.shape);
        if (!found.empty() && bytes > std::max(most_expanded_bytes, lut::data_bytes(found[0].shape) * 3 / 2)) break;
        const bool indexed = has_array(next.shape, &lookup::axis::buckets);
        const bool is_new = seen.emplace(leading_grid(next.shape).gathered, bytes).second;
        if (index_bytes == 0 && !is_new) break;
        const bool is_last = index_bytes != 0 && (!indexed || (!all && has_fine_indexes(form, next.shape)));
        if (is_new || (all && indexed)) found.push_back(std::move(next));
        if (is_last) break;
      }
    }
  }
  return found;
}

std::vector<NamedLayout> cached_layouts(const NamedLayout& data) {
  std::vector<NamedLayout> found = {data};
  // In global memory records lie whole, so turns help only where their chunks are an even number.
  const lookup::array& values = data.shape.main.values;
  std::uint32_t most = 1;
  for (const std::uint32_t turns : possible_turns(data.shape)) most = values.chunks() % turns == 0 ? turns : most;
  if (most == 1) return found;
  found.emplace_back(data).shape.main.values.turns = most;
  name_turns(found.back(), most);
  return found;
}

std::vector<NamedLayout> staged_layouts(const NamedLayout& data, const StagingLimits& limits) {
  std::vector<NamedLayout> found;
  if (lut::data_bytes(data.shape) > 32 * limits.most) return found;
  const bool has_knots = has_array(data.shape, &lookup::axis::knots);
  std::set<std::vector<std::uint32_t>> seen;
  for (lut::Staging staging : value_stagings(data.shape, limits.in_header)) {
    for (const std::uint32_t knot_copies : {1, 4, 8, 16, 32}) {
      for (const std::uint32_t bucket_copies : {1, 8, 32}) {
        if (!has_knots && knot_copies * bucket_copies != 1) continue;
        staging.knot_copies = knot_copies;
        staging.bucket_copies = bucket_copies;
        const lookup::shape shape = lut::staged(data.shape, staging);
        const bool allowed = shape.shared_bytes <= limits.most || found.empty();
        if (allowed && seen.insert(granted(shape)).second) found.push_back(with_staging(data, shape, staging));
      }
    }
  }
  if (!limits.named && lut::data_bytes(data.shape) <= limits.budget) return found;
  // What does not fit stays in global memory, where it then has the cache to itself.
  NamedLayout part = data;
  part.shape = lut::staged(data.shape, {.most_bytes = limits.budget});
  const lookup::array& values = part.shape.main.values;
  if (values.staged <= values.records / 4) return found;
  part.add("part", fmt::format("{}% of the values", std::uint64_t{100} * values.staged / values.records));
  found.push_back(std::move(part));
  return found;
}

}  // namespace warptab::plan
