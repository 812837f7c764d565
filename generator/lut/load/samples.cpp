#include "lut/load/samples.hpp"

#include <algorithm>
#include <cmath>

#include "lut/load/checks.hpp"
#include "lut/load/float_limits.hpp"
#include "lut/load/prepare_axes.hpp"
#include "lut/load/sources.hpp"

namespace warptab::lut {
namespace {

using manifest::LutOptions;
using read::Number;

Use use_of(std::span<const SourceGrid> members, const LutOptions& options) {
  const SourceGrid& grid = members.front();
  const bool counted = grid.bare && !options.domain.given();
  Use use{options.type.value_or(grid.type.value_or(Scalar::f32)), options.type.given(),
          options.interpolation.value_or(counted ? Interpolation::index : Interpolation::linear)};
  for (const SourceGrid& member : members) {
    if (use.type_chosen || member.type == grid.type) continue;
    fail(member.file->whole(), "this member's type is not the first member's; choose one with the key type");
  }
  if (!grid.bare && options.domain.given()) {
    fail(options.domain.where(),
         "domain gives axes to a bare array, but '{}' has its own knots\n"
         "note: remove domain, or set layout = \"array\" if the file holds only values",
         grid.file->path.string());
  }
  if (use.interpolation == Interpolation::index)
    refuse_keys({&options.domain, &options.endpoint}, "a table read by index");
  if (use.interpolation == Interpolation::tetrahedral && grid.axes.size() != 3) {
    fail(options.interpolation.where(), "tetrahedral interpolation needs a grid of 3 axes, but this one has {}",
         grid.axes.size());
  }
  read_axis_keys(use, grid, options);
  return use;
}

/// Adds a knot one step past the last, with the first knot's values.
void close_period(SourceGrid& grid, std::size_t index, const LutOptions& options) {
  SourceAxis& axis = grid.axes[index];
  const std::size_t size = axis.knots.size();
  const double step = (axis.at(size - 1) - axis.at(0)) / (size - 1.0);
  for (std::size_t i = 0; i < size && !options.domain.given(); ++i) {
    if (std::abs(axis.at(i) - axis.at(0) - i * step) <= std::abs(step) / 100) continue;
    fail(axis.where(i),
         "{} is not evenly spaced, so endpoint = false leaves its period unknown; add the knot that ends it",
         axis.name);
  }
  const double end = options.domain.given() ? (*options.domain)[2 * index + 1] : axis.at(0) + size * step;
  const std::vector<Number> last_knot = {Number::of_real(end, Location::whole_file)};
  grid.replace_knots(index, read::concatenate({axis.knots, last_knot}),
                     [size](std::size_t knot) { return knot % size; });
}

/// On a jump the table has the value of the higher side. So clamping an input to a jump at the first knot would lose
/// the first row. A further knot just below, with that row's values, lets it hold.
void extend_first_jump(SourceGrid& grid, std::size_t index) {
  const SourceAxis& axis = grid.axes[index];
  if (axis.knots.size() < 3 || axis.at(0) != axis.at(1)) return;
  // A few steps of a float, so that either type tells the two knots apart.
  const double step = 0x1p-22 * (axis.at(0) == 0 ? axis.at(2) : std::abs(axis.at(0)));
  const std::vector<Number> below = {Number::of_real(axis.at(0) - step, axis.knots[0].offset)};
  grid.replace_knots(index, read::concatenate({below, axis.knots}),
                     [](std::size_t knot) { return knot == 0 ? 0 : knot - 1; });
}

/// Takes double where the user chose no type, and float does not hold the table.
void widen_default_type(std::span<SourceGrid> members, Use& use, const LutOptions& options) {
  // An upload and a texture's filter both fix the type.
  if (use.type_chosen || use.type == Scalar::f64 || *options.upload || *options.filter == Filter::hardware) return;
  for (SourceGrid& member : members) {
    const std::string problem = why_float_fails(member, use.interpolation, use.scales.outputs);
    if (problem.empty()) continue;
    member.notes.push_back(fmt::format("took the type double, since float {}; the key type chooses", problem));
    use.type = Scalar::f64;
    return;
  }
}

void apply_endpoint(SourceGrid& grid, const Use& use, const LutOptions& options) {
  const auto has_period = [&](std::size_t axis) {
    if (use.interpolation == Interpolation::periodic) return is_periodic(use.outside, grid.axes.size(), axis);
    return use.outside[axis] == Outside::wrap && use.interpolation != Interpolation::index;
  };
  bool wraps = false;
  for (std::size_t axis = 0; axis < grid.axes.size(); ++axis) wraps = wraps || has_period(axis);
  if (!wraps && !options.domain.given())
    refuse_keys({&options.endpoint}, "a table that has no domain and does not wrap");
  if (wraps && grid.bare && !options.endpoint.given()) {
    fail(options.outside.where(),
         "wrap needs to know where the period ends\n"
         "note: set endpoint = true if the last entry repeats the first, a period later, or false if it stops a step "
         "short");
  }
  if (!wraps || *options.endpoint != false) return;
  for (std::size_t axis = 0; axis < grid.axes.size(); ++axis) {
    if (has_period(axis) && grid.axes[axis].knots.size() > 1) close_period(grid, axis, options);
  }
}

bool same_numbers(const read::Numbers& one, const read::Numbers& other) {
  return std::ranges::equal(one, other, {}, &Number::real, &Number::real);
}

/// Only members of one input may have their own knots.
bool have_own_knots(std::span<const SourceGrid> members) {
  const auto is_curve = [](const SourceGrid& member) { return member.axes.size() == 1; };
  const auto differs = [&](const SourceGrid& member) {
    return !same_numbers(member.axes[0].knots, members[0].axes[0].knots);
  };
  return std::ranges::all_of(members, is_curve) && std::ranges::any_of(members.subspan(1), differs);
}

void require_like_first(const SourceGrid& member, const SourceGrid& first) {
  const auto refuse = [&](Location where, std::string_view what) {
    fail(where,
         "{} from the first member's, in '{}'\nnote: a family shares its outputs, and its knots unless it has one "
         "input; make this a table of its own",
         what, first.file->path.string());
  };
  const Location file = member.file->whole();
  if (member.axes.size() != first.axes.size()) refuse(file, "the axes differ in number");
  if (member.outputs.size() != first.outputs.size()) refuse(file, "the outputs differ in number");
  if (member.outputs != first.outputs && std::ranges::is_permutation(member.outputs, first.outputs)) {
    fail(file, "the columns are in another order than the first member's; name them with the key outputs");
  }
  for (std::size_t index = 0; index < first.axes.size() && first.axes.size() > 1; ++index) {
    const SourceAxis& axis = member.axes[index];
    if (same_numbers(axis.knots, first.axes[index].knots)) continue;
    const auto differs =
        std::ranges::mismatch(axis.knots, first.axes[index].knots, {}, &Number::real, &Number::real).in1;
    refuse(differs == axis.knots.end() ? file : axis.file->at((*differs).offset),
           fmt::format("the knots of {} differ", axis.name));
  }
  const auto same_curve = [](const SourceGrid& one, const SourceGrid& other) {
    return same_numbers(one.values, other.values) && same_numbers(one.axes[0].knots, other.axes[0].knots);
  };
  if (!std::ranges::equal(member.shapers, first.shapers, same_curve)) refuse(file, "the 1-D curves differ");
}

void take_own_knots(Samples& samples, std::span<const SourceGrid> members) {
  std::vector<double> ends;
  for (const SourceGrid& member : members) {
    std::vector<double>& knots = samples.member_knots.emplace_back();
    for (const Number& knot : member.axes[0].knots) knots.push_back(knot.real());
    ends.insert(ends.end(), {knots.front(), knots.back()});
  }
  samples.axes[0].knots = {std::ranges::min(ends), std::ranges::max(ends)};
}

Samples samples_of(std::span<SourceGrid> members, const Use& use) {
  const SourceGrid& first = members.front();
  Samples samples{.where = first.file->whole(),
                  .outputs = first.outputs,
                  .members = members.size(),
                  .type = use.type,
                  .interpolation = use.interpolation};
  std::vector<read::Numbers> values;
  for (SourceGrid& member : members) {
    check_numbers(member, use);
    values.push_back(member.values);
    for (const std::string& note : member.notes) {
      if (std::ranges::count(samples.notes, note) == 0) samples.notes.push_back(note);
    }
  }
  samples.values = read::concatenate(std::move(values));
  for (const SourceAxis& axis : first.axes) {
    samples.axes.push_back({axis.name, {}, axis.named});
    if (use.interpolation == Interpolation::index) {
      samples.axes.back().knots = {axis.at(0), axis.knots.back().real()};
      continue;
    }
    samples.axes.back().knots.reserve(axis.knots.size());
    std::ranges::transform(axis.knots, std::back_inserter(samples.axes.back().knots), &Number::real);
  }
  if (have_own_knots(members)) take_own_knots(samples, members);
  // Curves that feed a lattice are stored as what it computes in.
  const Use linear{first.axes.empty() || use.type == Scalar::f64 ? use.type : Scalar::f32, use.type_chosen,
                   Interpolation::linear};
  for (SourceGrid& shaper : members.front().shapers) {
    orient_axes(shaper, linear);
    samples.shapers.push_back(samples_of({&shaper, 1}, linear));
  }
  return samples;
}

}  // namespace

Samples load_samples(const LutOptions& options, Inputs& inputs) {
  std::vector<SourceGrid> members = read_grids(options, inputs);
  Use use = use_of(members, options);
  for (SourceGrid& member : members) {
    space_log_domain(member, use, options);
    apply_endpoint(member, use, options);
    orient_axes(member, use);
    require_like_first(member, members.front());
    check_period(member, use);
  }
  const std::optional<Inverse> inverse = prepare_inverse(members, use, options);
  widen_default_type(members, use, options);
  for (SourceGrid& member : members) {
    for (std::size_t axis = 0; axis < member.axes.size() && !*options.upload; ++axis) {
      const Outside rule = use.outside[axis];
      if (rule == Outside::clamp || rule == Outside::extrapolate || rule == Outside::tangent)
        extend_first_jump(member, axis);
    }
  }
  Samples samples = samples_of(members, use);
  samples.family = members.size() > 1 || options.members.given();
  if (options.members.given()) samples.first_member = options.members->front();
  samples.outside = use.outside;
  samples.scales = use.scales;
  samples.holes = use.holes;
  samples.inverse = inverse;
  if (!samples.member_knots.empty() && *options.upload) refuse_keys({&options.upload}, "members with their own knots");
  return samples;
}

}  // namespace warptab::lut
