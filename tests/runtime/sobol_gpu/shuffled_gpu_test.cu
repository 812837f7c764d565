// QuantLib's Burley2020 stream on a real GPU, against the host.
#include <warptab/launch.cuh>

#include "burley.cuh"
#include "support/gpu.cuh"

namespace warptab::testing {
namespace {

using ShuffledOnGpu = GpuTest;
using Burley = tested::burley<>;

__global__ void last_shuffled_words(range points, u32* words) {
  for_each_point<Burley>(points, [&](auto point) { words[point.position() - points.first] = point.word(4); });
}

TEST_F(ShuffledOnGpu, FillsAndKernelsGiveTheHostsValues) {
  const range points(77, 3000);
  const DeviceArray<u32> by_point(points.count * 5), last(points.count);
  const DeviceArray<double> by_dimension(points.count * 5);
  fill(Burley{}, by_point.data(), points, nullptr, point_major());
  fill_normal(Burley{}, by_dimension.data(), points);
  last_shuffled_words<<<3, 64>>>(points, last.data());

  const std::vector<u32> words = by_point.read(), last_words = last.read();
  const std::vector<double> normals = by_dimension.read();
  for (u64 i = 0; i < words.size(); ++i) {
    ASSERT_EQ(words[i], Burley::word(points.first + i / 5, i % 5));
    ASSERT_EQ(normals[i], Burley::normal<double>(points.first + i % points.count, i / points.count));
    ASSERT_EQ(last_words[i / 5], words[i / 5 * 5 + 4]);
  }
}

}  // namespace
}  // namespace warptab::testing
