// Plain kernels on 10 x 16 KB. Each set of tables has a file, so that they compile side by side.
#include "lut_gpu/plain.cuh"
#include "ten_large.cuh"
#include "ten_large_fitted.cuh"

namespace warptab::bench {
namespace {

const Cases cases([] { add_plain_curves<timed::ten_large, timed::ten_large_fitted, 4096>("10 x 16 KB"); });

}  // namespace
}  // namespace warptab::bench
