// Lookups on several axes, inside a kernel.
#include "colour.cuh"
#include "four.cuh"
#include "lut_gpu/compare.cuh"
#include "plane.cuh"
#include "three.cuh"

namespace warptab::bench {
namespace {

const Cases cases([] {
  add_comparison<Multilinear<1, 256, 2>, timed::plane>("lut.grid", "256 x 256");
  add_comparison<Multilinear<1, 33, 3, float4>, timed::colour>("lut.grid", "33-cubed colours");
  add_comparison<Multilinear<1, 20, 3>, timed::three>("lut.other", "three axes of 20");
  add_comparison<Multilinear<1, 10, 4>, timed::four>("lut.other", "four axes of 10");
});

}  // namespace
}  // namespace warptab::bench
