// From words or uniform numbers to draws, through the core's own quantile function.
#include <cstring>

#include "kernels/target.hpp"

namespace warptab::cpu::WARPTAB_TARGET {
namespace {

namespace quantile = detail::quantile;

template <class Real, class Input>
[[gnu::flatten, gnu::noinline]] void draw_each(const draw_job job) {
  // A copy, so that the compiler knows that no store changes it.
  const quantile::shape law = *job.law.shape;
  const quantile::plain_arrays arrays{static_cast<const unsigned char*>(job.law.data)};
  const Input* const inputs = static_cast<const Input*>(job.inputs);
  Real* const draws = static_cast<Real*>(job.draws);
  for (u64 i = 0; i < job.count; i += width) {
    if constexpr (detail::is_real<Input>) {
      store_in_sequence(quantile::of_uniform<Real>(law, arrays, load(inputs + i)), draws + i);
    } else {
      store_in_sequence(quantile::of_word<Real>(law, arrays, load(inputs + i), job.bits), draws + i);
    }
  }
}

/// The last few numbers go by way of a whole vector.
template <class Real, class Input>
void draw_from(const draw_job& job) {
  const u64 rest = job.count % width;
  const u64 whole = job.count - rest;
  draw_each<Real, Input>({job.law, job.inputs, job.kind, job.bits, job.draws, whole});
  if (rest == 0) return;
  Input inputs[width] = {};
  Real draws[width];
  std::memcpy(inputs, static_cast<const Input*>(job.inputs) + whole, rest * sizeof(Input));
  draw_each<Real, Input>({job.law, inputs, job.kind, job.bits, draws, width});
  std::memcpy(static_cast<Real*>(job.draws) + whole, draws, rest * sizeof(Real));
}

template <class Real>
void draw_as(const draw_job& job) {
  if (job.kind == detail::value_kind::word32) return draw_from<Real, u32>(job);
  if (job.kind == detail::value_kind::word64) return draw_from<Real, u64>(job);
  if (job.kind == detail::value_kind::uniform_float) return draw_from<Real, float>(job);
  draw_from<Real, double>(job);
}

}  // namespace

void draw(const draw_job& job) { job.law.shape->is_double ? draw_as<double>(job) : draw_as<float>(job); }

}  // namespace warptab::cpu::WARPTAB_TARGET
