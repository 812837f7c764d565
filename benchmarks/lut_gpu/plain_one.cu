// Plain kernels on 1 x 4 KB. Each set of tables has a file, so that they compile side by side.
#include "lut_gpu/plain.cuh"
#include "one.cuh"
#include "one_fitted.cuh"

namespace warptab::bench {
namespace {

const Cases cases([] { add_plain_curves<timed::one, timed::one_fitted, 1024>("1 x 4 KB"); });

}  // namespace
}  // namespace warptab::bench
