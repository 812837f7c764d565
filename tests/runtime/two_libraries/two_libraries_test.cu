// Each shared library has its own CUDA runtime, which knows nothing of the other's kernels and arrays.
#include "support/gpu.cuh"

double first_user(float* numbers);
double second_user(float* numbers);

namespace warptab::testing {
namespace {

using TwoLibraries = GpuTest;

TEST_F(TwoLibraries, BothLaunchFillUploadAndIntegrate) {
  for (const auto user : {first_user, second_user, first_user}) {
    const DeviceArray<float> numbers(3);
    EXPECT_NEAR(user(numbers.data()), 0.5, 1e-3);
    const std::vector<float> found = numbers.read();
    EXPECT_NEAR(found[0], 1.5, 1e-6);
    EXPECT_EQ(found[1], 0.75);
    EXPECT_NEAR(found[2], 1.25, 1e-6);
  }
}

}  // namespace
}  // namespace warptab::testing
