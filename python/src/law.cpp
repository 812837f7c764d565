#include "law.hpp"

#include <fmt/format.h>

#include <warptab/detail/distribution/cpu.hpp>
#include <warptab/detail/launch_grid.hpp>

#include "gpu/descriptors.hpp"

namespace warptab::python {
namespace {

template <class Real>
void draw_each(const Call& call, detail::quantile::view law) {
  const detail::quantile::plain_arrays arrays{static_cast<const unsigned char*>(law.data)};
  call.for_elements(0, 0, call.count, [&](u64 i, auto u) {
    static_cast<Real*>(call.values)[i] = detail::quantile::of_uniform<Real>(*law.shape, arrays, static_cast<double>(u));
  });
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
  } else if (call.is_packed(0, signature.result)) {
    detail::quantiles_on_cpu(view(), call.all.at[0].data, call.values, call.count, {});
  } else {
    (law_.shape().is_double ? draw_each<double> : draw_each<float>)(call, view());
  }
}

gpu::Program& Law::program(const std::string& source) {
  const std::lock_guard held(mutex_);
  if (const auto known = programs_.find(source); known != programs_.end()) return known->second;
  const gpu::Source whole = gpu::plain_source(source + gpu::law_text(law_.shape(), law_.data().size()));
  return programs_.try_emplace(source, whole, law_.data()).first->second;
}

}  // namespace warptab::python
