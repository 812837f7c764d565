// Plain kernels on 10 x 4 KB. Each set of tables has a file, so that they compile side by side.
#include "lut_gpu/plain.cuh"
#include "ten_small.cuh"
#include "ten_small_fitted.cuh"

namespace warptab::bench {
namespace {

const Cases cases([] { add_plain_curves<timed::ten_small, timed::ten_small_fitted, 1024>("10 x 4 KB"); });

}  // namespace
}  // namespace warptab::bench
