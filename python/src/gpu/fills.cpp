#include "gpu/fills.hpp"

#include <fmt/format.h>

#include <warptab/detail/distribution/law.hpp>
#include <warptab/detail/sobol/fill_launch.hpp>
#include <warptab/detail/sobol/staged_normals.hpp>

#include "gpu/descriptors.hpp"

namespace warptab::python::gpu {
namespace {

using detail::fill_method;
using detail::value_kind;

/// What turns words into the buffer's values. See fill_kernels.cuh.
struct Converter {
  std::string type;
  bool cheap = false;
  u32 shared_bytes = 0;
};

template <class T>
Converter converter_for(const Fill& fill, const detail::convention& rules, const std::string& element) {
  if (fill.law != nullptr) return {"law", false, detail::quantile::staged_part::of(*fill.law->view().shape).bytes};
  const bool normal = fill.kind == value_kind::normal_float || fill.kind == value_kind::normal_double;
  if constexpr (detail::is_real<T>) {
    if (normal && rules.normal == detail::normal_method::table) {
      return {fmt::format("warptab::normals<{}>", element), false, normals<T>::shared_bytes};
    }
  }
  return {fmt::format("warptab::detail::plain_converter<{}, {}>", element, normal), !normal};
}

template <class T, class Word>
void launch_fill(Program& program, const Device& device, const sobol_view<Word>& there, const Fill& fill, scalar type,
                 Stream stream) {
  const detail::fill_shape& shape = fill.shape;
  const std::string element = type_text(type);
  const Converter converter = converter_for<T>(fill, there.rules(), element);
  const bool stages = converter.shared_bytes != 0 && converter.shared_bytes <= device.profile.block_shared_bytes;
  const detail::fill_traits traits{32, there.rules().shuffled, converter.cheap, stages, fill.law != nullptr};
  const auto chosen = choose_fill(static_cast<T*>(fill.buffer), shape, traits, {device.processors, device.cache_bytes});

  const auto start = [&](const std::string& name, u32 shared_bytes, const auto&... arguments) {
    const Kernel& kernel = program.kernel(device, fmt::format("warptab::detail::{}points, {}>", name, element));
    kernel.launch({chosen.blocks, chosen.threads, shared_bytes, chosen.block_rows}, stream, arguments...);
  };
  // No converter needs anything from the host.
  const struct {
  } converter_view;
  switch (chosen.method) {
    case fill_method::tiled:
      return start(fmt::format("fill_kernel<{}, {}, ", shape.point_major, converter.type), 0, there, chosen.plan,
                   converter_view);
    case fill_method::aligned:
      return start("aligned_fill_kernel<", 0, fill.buffer, shape.stride, shape.first_index, chosen.plan.tiles_across,
                   there);
    case fill_method::staged:
      return start(fmt::format("staged_fill_kernel<{}, {}, ", shape.point_major, converter.type),
                   converter.shared_bytes, there, chosen.plan, converter_view);
    case fill_method::shuffled:
      return start(fmt::format("shuffled_fill_kernel<{}, ", converter.type), 0, there, fill.buffer, shape,
                   converter_view);
  }
}

}  // namespace

FillKernels::FillKernels(const detail::convention& rules, int columns, scramble kind)
    : source_(points_text(rules, columns, kind)), program_(plain_source(source_)) {}

template <class Word>
void FillKernels::fill(const Device& device, const sobol_view<Word>& there, const Fill& fill, Stream stream) {
  Program& program = fill.law != nullptr ? fill.law->program(source_) : program_;
  switch (fill.kind) {
    case value_kind::word32:
      return launch_fill<u32>(program, device, there, fill, scalar::u32, stream);
    case value_kind::word64:
      return launch_fill<u64>(program, device, there, fill, scalar::u64, stream);
    case value_kind::uniform_float:
    case value_kind::normal_float:
      return launch_fill<float>(program, device, there, fill, scalar::f32, stream);
    case value_kind::uniform_double:
    case value_kind::normal_double:
      launch_fill<double>(program, device, there, fill, scalar::f64, stream);
  }
  if (fill.law == nullptr && fill.kind == value_kind::uniform_double && has_float_point(there.rules(), fill.shape)) {
    const Kernel& round = program.kernel(device, "warptab::detail::round_first_point_kernel<double>");
    round.launch({1, 1}, stream, fill.buffer, fill.shape);
  }
}
template void FillKernels::fill(const Device&, const sobol_view<u32>&, const Fill&, Stream);
template void FillKernels::fill(const Device&, const sobol_view<u64>&, const Fill&, Stream);

}  // namespace warptab::python::gpu
