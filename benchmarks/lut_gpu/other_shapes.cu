// Lookups that no layout was made for, with shared_budget = "227 KiB".
#include "doubles.cuh"
#include "four.cuh"
#include "halves.cuh"
#include "lut_gpu/compare.cuh"
#include "nearby.cuh"
#include "resonant1000.cuh"
#include "rounded.cuh"
#include "spline.cuh"
#include "three.cuh"

namespace warptab::bench {
namespace {

const Cases cases([] {
  add_comparison<Multilinear<1, 1024, 1, double, RandomReads<double>>, timed::doubles>("lut.other", "1024 doubles");
  add_comparison<Multilinear<1, 1024, 1, __half>, timed::halves>("lut.other", "1024 halves");
  add_comparison<Spline<1024>, timed::spline>("lut.other", "spline on 1024 knots");
  add_comparison<Multilinear<1, 20, 3>, timed::three>("lut.other", "three axes of 20");
  add_comparison<Multilinear<1, 10, 4>, timed::four>("lut.other", "four axes of 10");
  add_comparison<Multilinear<1, 1024, 1, float, ClusteredReads>, timed::nearby>("lut.other", "clustered reads of 4 KB");
  add_comparison<Searched<1000, Knotting::resonant>, timed::resonant1000>("lut.other", "1000 knots in five clusters");
  // The textbook takes these knots for even ones, which warptab does not.
  add_comparison<Multilinear<1, 1024>, timed::rounded>("lut.other", "1024 knots even to 6 decimals");
});

}  // namespace
}  // namespace warptab::bench
