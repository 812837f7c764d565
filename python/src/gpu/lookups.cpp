#include "gpu/lookups.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <warptab/detail/lut/array_lookup.hpp>
#include <warptab/detail/lut/arrays.hpp>

#include "gpu/descriptors.hpp"

namespace warptab::python::gpu {
namespace {

/// The keys that choose a storage change no result, and are left at their defaults.
plan::LutPlan plan_for(const std::shared_ptr<const lut::Table>& table, const Device& device) {
  const manifest::LutOptions options;
  plan::Project project{.gpu = device.profile};
  project.manifest.lut_inline_limit = UINT64_MAX;
  project.manifest.constant_budget = 0;
  project.manifest.tables.emplace_back(options);
  project.tables.push_back({table});
  std::vector<plan::Candidate> candidates = plan::candidates(*table, options, project.manifest, project.gpu);
  project.offers.push_back(plan::offer_of(options, std::move(candidates), project.manifest, project.gpu));
  plan::LutPlan planned = plan::plan_lookups(project, 0, plan::choose(project.offers, project.manifest).front());
  for (plan::LutPlan::Data& held : planned.data) held.embedding = plan::Embedding::none;
  return planned;
}

/// The size that keeps most threads running, and the largest, which loses fewest if the table displaces blocks.
std::vector<detail::block_shape> block_shapes(const Kernel& kernel, const Device& device) {
  std::vector<detail::block_shape> shapes;
  for (const u32 most : {kernel.fullest_threads(), kernel.most_threads()}) {
    const u32 threads = most >> detail::item_group_bits << detail::item_group_bits;
    if (threads != 0) shapes.push_back(shape_on(device.profile, threads, kernel.resident_blocks(threads)));
  }
  return shapes;
}

}  // namespace

LookupKernels::LookupKernels(std::shared_ptr<const lut::Table> table, const Device& device)
    : table_(std::move(table)),
      plan_(plan_for(table_, device)),
      program_(table_source(*table_, plan_)),
      copies_(plan_.data.size()) {}

void LookupKernels::evaluate(const Device& device, const Call& call, i64 member, Stream stream) {
  const lookup::shape& shape = plan_.direct.data->shape;
  const int first_input = shape.family ? 1 : 0;
  const bool has_members = shape.family && call.all.at[0].data != nullptr;
  // That kernel holds four lookups, which with several inputs would take long to compile, and gain little.
  if (shape.inputs == 1 && !has_members && call.gradients == nullptr &&
      call.is_packed(first_input, lookup::input_type(shape))) {
    const void* inputs = call.all.at[first_input].data;
    const int points = detail::points_in_batch(u64{size_of(lookup::output_type(shape))} * shape.outputs);
    const detail::point_batches split = detail::in_batches(call.count, points, inputs, call.values, nullptr);
    const Launch& launch = prepare(device, {"packed_kernel", ""}, split.items);
    return launch.kernel->launch(launch.grid, stream, launch.argument, inputs, call.values, split.batches, member);
  }
  KernelName name{"strided_kernel", call.gradients != nullptr ? ", true" : ", false"};
  for (const scalar type : call.types) name.arguments += ", " + type_text(type);
  const Launch& launch = prepare(device, name, call.count);
  launch.kernel->launch(launch.grid, stream, launch.argument, call.all, call.values, call.gradients);
}

const LookupKernels::Launch& LookupKernels::prepare(const Device& device, const KernelName& name, u64 items) {
  if (last_.device == device.number && last_.name == name && last_.argument.items == items) return last_;
  // The form is chosen for a typical kernel, since the registers of its own are known only once that is compiled.
  const detail::block_shape typical = shape_on(device.profile, 1024, 2);
  const std::size_t form = plan_.options[choose(device, {&typical, 1}, items, std::nullopt).option].form;
  const std::string table = form == 0 ? "direct_form" : fmt::format("staged_form_{}", form);
  const Kernel* kernel = &program_.kernel(
      device, fmt::format("warptab::python::{}<table<forms::{}>{}>", name.name, table, name.arguments));
  const Choice choice = choose(device, block_shapes(*kernel, device), items, form);

  const plan::LutOption& option = plan_.options[choice.option];
  const detail::item_grid grid = grid_for_items(items, choice.plan, device.processors);
  const u32 table_bytes = padded_bytes(option.cost);
  table_launch argument{items, grid.order, table_bytes, data_on(device, *option.placement.data)};
  argument.place = {static_cast<u32>(option.form), option.placement.staged.records};
  std::ranges::copy(option.placement.staged.arrays, argument.place.arrays);
  const u32 shared_bytes = table_bytes == 0 ? 0 : detail::table_alignment + table_bytes;
  return last_ = {device.number, name, kernel, {grid.blocks, grid.threads, shared_bytes}, argument};
}

LookupKernels::Choice LookupKernels::choose(const Device& device, std::span<const detail::block_shape> blocks,
                                            u64 items, std::optional<std::size_t> form) const {
  std::vector<detail::staging_cost> costs;
  for (const plan::LutOption& option : plan_.options) {
    costs.push_back(option.cost);
    if (form && option.form != *form) costs.back().cycles = detail::last_resort;
  }
  detail::table_options options{costs.data(), static_cast<int>(costs.size())};
  detail::launch_planner planner(device.profile, 0, detail::no_shared_budget, &options, 1);
  for (const detail::block_shape shape : blocks)
    planner.consider(shape, workload_of(0, items, shape, device.processors));
  return {planner.best(), static_cast<std::size_t>(options.chosen)};
}

const void* LookupKernels::data_on(const Device& device, const plan::LutData& layout) {
  const auto is_it = [&](const plan::LutPlan::Data& held) { return held.data->layout == layout.layout; };
  DeviceCopies& copies = copies_[std::ranges::find_if(plan_.data, is_it) - plan_.data.begin()];
  if (const void* there = copies.find(device)) return there;
  return copies.on(device, lut::lay_out(table_->form, layout.shape));
}

}  // namespace warptab::python::gpu
