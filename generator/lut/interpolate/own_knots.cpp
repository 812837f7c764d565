// Families whose members have their own knots.
//
// The members' records follow one another on one long axis, and a table of extents says where each starts and ends.
// One bucket index serves them all. Its buckets span the inputs of the whole family, and each holds a line for every
// member, side by side. A thread that reads several members at one input so finds its bucket once, and their lines in
// neighbouring words. That is what a unionized grid gives, with fewer buckets than one member has knots.
#include <algorithm>
#include <bit>

#include "lut/interpolate/grid_builder.hpp"

namespace warptab::lut {
namespace {

std::vector<Grid> member_grids(const Samples& family, Scalar type, bool may_be_absolute) {
  Samples member{.where = family.where, .axes = family.axes, .outputs = family.outputs};
  member.interpolation = family.interpolation;
  member.outside = family.outside;
  member.scales = family.scales;
  member.holes = family.holes;
  std::vector<Grid> grids;
  std::size_t first = 0;
  for (const std::vector<double>& knots : family.member_knots) {
    member.axes[0].knots = knots;
    std::vector<read::Number> values(records_on(knots, family.interpolation) * family.outputs.size());
    for (read::Number& value : values) value = family.values[first++];
    member.values = std::move(values);
    grids.push_back(grid_of_samples(member, type, {.keeps_knots = true, .may_be_absolute = may_be_absolute}));
  }
  return grids;
}

void append_member(Grid& family, const Grid& member) {
  GridAxis& axis = family.axes[0];
  const lookup::axis& own = member.axes[0].shape;
  axis.extents.push_back({own.low, own.high, axis.shape.records, own.records - 1, own.last_cell});
  axis.shape.records += own.records;
  axis.shape.low = std::min(axis.shape.low, own.low);
  axis.shape.high = std::max(axis.shape.high, own.high);
  axis.knots.insert(axis.knots.end(), member.axes[0].knots.begin(), member.axes[0].knots.end());
  family.values.insert(family.values.end(), member.values.begin(), member.values.end());
  family.has_holes = family.has_holes || member.has_holes;
  family.has_zeros = family.has_zeros || member.has_zeros;
  family.moderate_ratios = family.moderate_ratios && member.moderate_ratios;
}

}  // namespace

Grid grid_of_members(const Samples& samples, Scalar type) {
  const bool is_double = type == Scalar::f64;
  // Lines of several outputs keep t as the share of the cell, which takes one division for them all.
  const bool prefers_absolute = !samples.inverse && (samples.outputs.size() == 1 || is_cubic(samples.interpolation));
  std::vector<Grid> members = member_grids(samples, type, prefers_absolute);
  const auto is_absolute = [](const Grid& member) { return member.axes[0].shape.absolute; };
  if (std::ranges::any_of(members, is_absolute) && !std::ranges::all_of(members, is_absolute)) {
    members = member_grids(samples, type, false);
  }

  Grid family = members.front();
  GridAxis& axis = family.axes[0];
  family.values.clear();
  axis.knots.clear();
  axis.shape.records = 0;
  for (const Grid& member : members) append_member(family, member);
  axis.shape.last_cell = axis.shape.records - 2;
  axis.shape.knots.records = axis.knots.size();
  axis.shape.extents = {.type = is_double ? Scalar::u64 : Scalar::u32,
                        .records = static_cast<u32>(members.size()),
                        .width = lookup::extent_words};
  if (family.method == lookup::method::index || samples.inverse) return family;

  std::vector<KnotList> lists;
  for (const Grid& member : members) lists.emplace_back(member.axes[0].knots);
  axis.shape.spacing = lookup::spacing::indexed;
  index_lists(axis, lists, is_double);
  return family;
}

}  // namespace warptab::lut
