// Plain kernels on 100 x 4 KB. Each set of tables has a file, so that they compile side by side.
#include "hundred.cuh"
#include "hundred_fitted.cuh"
#include "lut_gpu/plain.cuh"

namespace warptab::bench {
namespace {

const Cases cases([] { add_plain_curves<timed::hundred, timed::hundred_fitted, 1024>("100 x 4 KB"); });

}  // namespace
}  // namespace warptab::bench
