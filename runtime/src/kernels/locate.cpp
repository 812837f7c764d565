// Locates a batch of inputs on one axis.
#include "kernels/batch.hpp"
#include "kernels/memories.hpp"

namespace warptab::cpu::WARPTAB_TARGET {
namespace {

using detail::lookup::features;
using detail::lookup::spacing;

/// A loop without `wraps` is only for clamped axes. It works on a copy of the axis, which no store can change.
template <class Real, features May>
[[gnu::flatten, gnu::noinline]] void locate_each(const detail::lookup::grid& records, int input, const void* data,
                                                 const Real* x, u32 count, positions<Real>& found) {
  const detail::lookup::axis along = records.axes[input];
  const detail::lookup::outside rule = May.wraps ? along.outside : detail::lookup::outside::clamp;
  const bool needs_width = records.method == detail::lookup::method::linear && !records.slopes;
  const gathering_memory<May> memory{{data}};
  for (u32 i = 0; i < count; i += width) {
    found[i / width] = detail::lookup::locate_on(along, memory, load(x + i), rule, false, needs_width);
  }
}

constexpr features clamped_with(u32 spacings) { return {.spacings = spacings, .logarithms = false, .wraps = false}; }

}  // namespace

template <class Real>
void locate(const detail::lookup::grid& records, int input, const void* data, const Real* x, u32 count,
            positions<Real>& found) {
  const detail::lookup::axis& along = records.axes[input];
  auto loop = locate_each<Real, features{}>;
  if (width > 1 && along.outside == detail::lookup::outside::clamp && !along.logarithmic) {
    loop = along.spacing == spacing::uniform   ? locate_each<Real, clamped_with(only(spacing::uniform))>
           : along.spacing == spacing::indexed ? locate_each<Real, clamped_with(only(spacing::indexed))>
                                               : locate_each<Real, clamped_with(~only(spacing::indexed))>;
  }
  loop(records, input, data, x, count, found);
}

template void locate(const detail::lookup::grid&, int, const void*, const float*, u32, positions<float>&);
template void locate(const detail::lookup::grid&, int, const void*, const double*, u32, positions<double>&);

}  // namespace warptab::cpu::WARPTAB_TARGET
