// Lookups inside a kernel, with shared_budget = "227 KiB" unless they say otherwise, against the best textbook kernel.
#include "clustered1000.cuh"
#include "clustered10000.cuh"
#include "colour.cuh"
#include "colour_default.cuh"
#include "hundred.cuh"
#include "hundred_fitted.cuh"
#include "lut_gpu/compare.cuh"
#include "one.cuh"
#include "one_default.cuh"
#include "plane.cuh"
#include "plane_default.cuh"
#include "row.cuh"
#include "row_default.cuh"
#include "ten_large.cuh"
#include "ten_large_default.cuh"
#include "ten_large_fitted.cuh"
#include "ten_small.cuh"
#include "ten_small_fitted.cuh"
#include "uneven1000.cuh"
#include "uneven10000.cuh"
#include "uneven10000_default.cuh"
#include "uneven1000_default.cuh"
#include "words16.cuh"
#include "words256.cuh"

namespace warptab::bench {
namespace {

const Cases cases([] {
  add_comparison<Multilinear<1, 1024>, timed::one>("lut.one", "4 KB");
  add_comparison<Multilinear<10, 1024>, timed::ten_small>("lut.many.exact", "10 x 4 KB");
  add_comparison<Multilinear<10, 4096>, timed::ten_large>("lut.many.exact", "10 x 16 KB");
  add_comparison<Multilinear<100, 1024>, timed::hundred>("lut.many.exact", "100 x 4 KB");
  add_comparison<Multilinear<10, 1024>, timed::ten_small_fitted>("lut.many.tolerance", "10 x 4 KB", 1e-5);
  add_comparison<Multilinear<10, 4096>, timed::ten_large_fitted>("lut.many.tolerance", "10 x 16 KB", 1e-5);
  add_comparison<Multilinear<100, 1024>, timed::hundred_fitted>("lut.many.tolerance", "100 x 4 KB", 1e-5);
  add_comparison<Row1D<10, 1024>, timed::row>("lut.row", "10 columns of 4 KB");
  add_comparison<Searched<1000, Knotting::uneven>, timed::uneven1000>("lut.search", "1000 uneven knots");
  add_comparison<Searched<10000, Knotting::uneven>, timed::uneven10000>("lut.search", "10000 uneven knots");
  add_comparison<Searched<1000, Knotting::clustered>, timed::clustered1000>("lut.search", "1000 clustered knots");
  add_comparison<Searched<10000, Knotting::clustered>, timed::clustered10000>("lut.search", "10000 clustered knots");
  add_comparison<Multilinear<1, 256, 2>, timed::plane>("lut.grid", "256 x 256");
  add_comparison<Multilinear<1, 33, 3, float4>, timed::colour>("lut.grid", "33-cubed colours");
  add_comparison<Words<4>, timed::words16>("lut.index", "16 words");
  add_comparison<Words<8>, timed::words256>("lut.index", "256 words");

  // The default of 48 KiB, against textbook kernels that may still take all of shared memory.
  add_comparison<Multilinear<1, 1024>, timed::one_default>("lut.default-budget", "4 KB");
  add_comparison<Multilinear<10, 4096>, timed::ten_large_default>("lut.default-budget", "10 x 16 KB");
  add_comparison<Row1D<10, 1024>, timed::row_default>("lut.default-budget", "10 columns of 4 KB");
  add_comparison<Searched<1000, Knotting::uneven>, timed::uneven1000_default>("lut.default-budget",
                                                                              "1000 uneven knots");
  add_comparison<Searched<10000, Knotting::uneven>, timed::uneven10000_default>("lut.default-budget",
                                                                                "10000 uneven knots");
  add_comparison<Multilinear<1, 256, 2>, timed::plane_default>("lut.default-budget", "256 x 256");
  add_comparison<Multilinear<1, 33, 3, float4>, timed::colour_default>("lut.default-budget", "33-cubed colours");
});

}  // namespace
}  // namespace warptab::bench
