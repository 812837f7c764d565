// Linear lookups on uneven knots, inside a kernel.
#include "clustered1000.cuh"
#include "clustered10000.cuh"
#include "lut_gpu/compare.cuh"
#include "resonant1000.cuh"
#include "uneven1000.cuh"
#include "uneven10000.cuh"

namespace warptab::bench {
namespace {

const Cases cases([] {
  using Uneven = Searched<1000, Knotting::uneven>;
  add_comparison<Uneven, timed::uneven1000>("lut.search", "1000 uneven knots");
  add_comparison<Searched<10000, Knotting::uneven>, timed::uneven10000>("lut.search", "10000 uneven knots");
  add_comparison<Searched<1000, Knotting::clustered>, timed::clustered1000>("lut.search", "1000 clustered knots");
  add_comparison<Searched<10000, Knotting::clustered>, timed::clustered10000>("lut.search", "10000 clustered knots");
  add_comparison<Searched<1000, Knotting::resonant>, timed::resonant1000>("lut.other", "1000 knots in five clusters");
  add_comparison<Laden<Uneven>, timed::uneven1000>("lut.other", "1000 uneven knots beside 96 registers");
});

}  // namespace
}  // namespace warptab::bench
