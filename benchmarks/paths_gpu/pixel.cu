// A renderer's samples: pixel_sampler against a hand-written kernel that gives the same numbers.
#include <vector>
#include <warptab/sobol/pixel_sampler.hpp>

#include "harness/gpu.cuh"
#include "points.cuh"

namespace warptab::bench {
namespace {

using Points = sampled::points<4>;
constexpr u32 pixels = 1920 * 1080;
constexpr u32 samples = 64;
constexpr u32 bounces = 4;

__device__ float shade(const float (&u)[4]) { return fmaf(u[0], u[1], u[2] * u[3]); }

/// Each launch adds some samples to every pixel, as a progressive renderer does.
__global__ void render(u32 first, u32 count, u32 depth, float* image) {
  const u32 pixel = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (u32 sample = first; sample < first + count; ++sample) {
    const pixel_sampler<Points> sampler(pixel, sample);
    for (u32 bounce = 0; bounce < depth; ++bounce) {
      const auto point = sampler.point(bounce);
      sum += shade({point.uniform(0), point.uniform(1), point.uniform(2), point.uniform(3)});
    }
  }
  image[pixel] = sum;
}

/// The usual loop over the bits of the index, here one for all four dimensions, and ending with the last bit.
__global__ void render_by_hand(const uint4* __restrict__ directions, u32 first, u32 count, u32 depth, float* image) {
  const u32 pixel = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (u32 sample = first; sample < first + count; ++sample) {
    for (u32 bounce = 0; bounce < depth; ++bounce) {
      const u64 seed = u64{pixel} << 32 | bounce;
      const detail::scrambler shuffle(seed, ~0u);
      u32 words[4] = {};
      for (u32 index = shuffle.owen(sample, 32) ^ shuffle.owen(0u, 32), bit = 0; index != 0; index >>= 1, ++bit) {
        if ((index & 1) == 0) continue;
        const uint4 column = directions[bit];
        words[0] ^= column.x, words[1] ^= column.y, words[2] ^= column.z, words[3] ^= column.w;
      }
      float u[4];
#pragma unroll
      for (u32 d = 0; d < 4; ++d) u[d] = (detail::scrambler(seed, d).owen(words[d], 32) >> 8) * 0x1p-24f;
      sum += shade(u);
    }
  }
  image[pixel] = sum;
}

Row measure() {
  std::vector<u32> words(32 * 4);
  for (u32 i = 0; i < words.size(); ++i) words[i] = Points::direction(i % 4, i / 4);
  const auto directions = device_array<uint4>(32);
  check(cudaMemcpy(directions.get(), words.data(), 32 * sizeof(uint4), cudaMemcpyHostToDevice));

  const auto image = device_array<float>(pixels);
  const auto read_image = [&] {
    std::vector<float> copy(pixels);
    check(cudaMemcpy(copy.data(), image.get(), pixels * sizeof(float), cudaMemcpyDeviceToHost));
    return copy;
  };
  const double peer =
      gpu_seconds([&] { render_by_hand<<<pixels / 256, 256>>>(directions.get(), 0, samples, bounces, image.get()); });
  const std::vector<float> expected = read_image();
  check(cudaMemset(image.get(), 0, pixels * sizeof(float)));
  const double ours = gpu_seconds([&] { render<<<pixels / 256, 256>>>(0, samples, bounces, image.get()); });
  require(read_image() == expected, "the two images differ");
  return {"hand-written", peer, ours};
}

const Cases cases([] { add("sobol.pixel", "1920 x 1080 pixels x 64 samples x 4 bounces", measure); });

}  // namespace
}  // namespace warptab::bench
