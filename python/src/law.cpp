#include "law.hpp"

#include <fmt/format.h>

#include <warptab/detail/distribution/cpu.hpp>
#include <warptab/detail/launch_grid.hpp>

#include "gpu/descriptors.hpp"

namespace warptab::python {
namespace {

/// Any array but a plain one of this type is gathered into one, a chunk at a time.
template <class Uniform>
void draw_from(const Call& call, detail::quantile::view law, scalar result) {
  if (call.is_packed(0, sizeof(Uniform) == 4 ? scalar::f32 : scalar::f64)) {
    return detail::quantiles_on_cpu(law, static_cast<const Uniform*>(call.all.at[0].data), call.values, call.count, {});
  }
  Uniform uniforms[chunk_points];
  for (u64 first = 0; first < call.count; first += chunk_points) {
    const u64 points = std::min(chunk_points, call.count - first);
    call.for_elements(0, first, points, [&](u64 i, auto u) { uniforms[i] = static_cast<Uniform>(u); });
    detail::quantiles_on_cpu(law, uniforms, static_cast<char*>(call.values) + first * size_of(result), points, {});
  }
}

}  // namespace

Law::Law(lut::Distribution law) : law_(std::move(law)) {
  signature = {.inputs = 1, .outputs = 1, .result = law_.shape().is_double ? scalar::f64 : scalar::f32};
  input_names = {"u"};
  output_names = {"x"};
  notes = law_.notes();
}

void Law::evaluate(const Call& call, gpu::Stream stream) {
  if (call.count == 0) return;
  if (call.device != on_cpu) {
    const std::string name = fmt::format("warptab::python::quantile_kernel<law, {}>", gpu::type_text(call.types[0]));
    const gpu::Kernel& kernel = program("#include <lookups.cuh>\n").kernel(gpu::Device::at(call.device), name);
    const detail::item_grid grid = detail::grid_for_items(call.count, {}, 0);
    kernel.launch({grid.blocks, grid.threads}, stream, call.count, grid.order, call.all, call.values);
  } else {
    call.with_elements(
        0, [&](auto element_at) { draw_from<uniform_for<decltype(element_at(0))>>(call, view(), signature.result); });
  }
}

gpu::Program& Law::program(const std::string& source) {
  const std::lock_guard held(mutex_);
  if (const auto known = programs_.find(source); known != programs_.end()) return known->second;
  const gpu::Source whole = gpu::plain_source(source + gpu::law_text(law_.shape(), law_.data().size()));
  return programs_.try_emplace(source, whole, law_.data()).first->second;
}

}  // namespace warptab::python
