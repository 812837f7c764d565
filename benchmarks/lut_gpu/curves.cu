// Linear lookups on even knots, inside a kernel.
#include "hundred.cuh"
#include "hundred_fitted.cuh"
#include "lut_gpu/compare.cuh"
#include "one.cuh"
#include "rounded.cuh"
#include "row.cuh"
#include "ten_large.cuh"
#include "ten_large_fitted.cuh"
#include "ten_small.cuh"
#include "ten_small_fitted.cuh"

namespace warptab::bench {
namespace {

template <class Job, class Exact, class Fitted>
void add_family(const std::string& shape) {
  add_comparison<Job, Exact>("lut.many.exact", shape);
  add_comparison<Job, Fitted>("lut.many.tolerance", shape, 1e-5);
}

const Cases cases([] {
  using One = Multilinear<1, 1024>;
  add_comparison<One, timed::one>("lut.one", "4 KB");
  // The textbook takes these knots for even ones, which warptab does not.
  add_comparison<One, timed::rounded>("lut.other", "1024 knots even to 6 decimals");

  add_family<Multilinear<10, 1024>, timed::ten_small, timed::ten_small_fitted>("10 x 4 KB");
  add_family<Multilinear<10, 4096>, timed::ten_large, timed::ten_large_fitted>("10 x 16 KB");
  add_family<Multilinear<100, 1024>, timed::hundred, timed::hundred_fitted>("100 x 4 KB");

  add_comparison<Row1D<10, 1024>, timed::row>("lut.row", "10 columns of 4 KB");
});

}  // namespace
}  // namespace warptab::bench
