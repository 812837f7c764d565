// Entries read by index, and other types, interpolants and access patterns, inside a kernel.
#include "doubles.cuh"
#include "halves.cuh"
#include "lut_gpu/compare.cuh"
#include "nearby.cuh"
#include "spline.cuh"
#include "words16.cuh"
#include "words256.cuh"

namespace warptab::bench {
namespace {

const Cases cases([] {
  add_comparison<Words<4>, timed::words16>("lut.index", "16 words");
  add_comparison<Words<8>, timed::words256>("lut.index", "256 words");
  add_comparison<Multilinear<1, 1024, 1, double, RandomReads<double>>, timed::doubles>("lut.other", "1024 doubles");
  add_comparison<Multilinear<1, 1024, 1, __half>, timed::halves>("lut.other", "1024 halves");
  add_comparison<Spline<1024>, timed::spline>("lut.other", "spline on 1024 knots");
  add_comparison<Multilinear<1, 1024, 1, float, ClusteredReads>, timed::nearby>("lut.other", "clustered reads of 4 KB");
});

}  // namespace
}  // namespace warptab::bench
