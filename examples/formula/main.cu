// Replaces a Bessel function in a kernel by a fitted table, and prints the speed and the error.
// Without a GPU, or built without CUDA, it does the same on the CPU.
#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdio>
#include <vector>

#include "airy.cuh"

#ifdef __CUDACC__
#include <warptab/launch.cuh>
#endif

namespace {

constexpr double tolerance = 1e-12;
constexpr int stars = 1000;

struct LibraryAiry {
  WARPTAB_HOST_DEVICE double operator()(double r) const {
    const double amplitude = r == 0 ? 1 : 2 * j1(r) / r;
    return amplitude * amplitude;
  }
};

/// The mean light that one pixel gets from stars at pseudo-random distances of up to 16.
template <class Airy>
WARPTAB_HOST_DEVICE double brightness(const Airy& airy, unsigned pixel) {
  unsigned random = pixel * 0x9e3779b9u;
  double sum = 0;
  for (int star = 0; star < stars; ++star) {
    random = random * 1664525u + 1013904223u;
    sum += airy(random * 0x1p-28);
  }
  return sum / stars;
}

/// The least of a few timings.
template <class Work>
double seconds_of(Work work) {
  double least = HUGE_VAL;
  for (int run = 0; run < 3; ++run) {
    const auto start = std::chrono::steady_clock::now();
    work();
    least = std::min(least, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }
  return least;
}

struct Image {
  std::vector<double> pixels;
  double seconds;
};

template <class Airy>
Image on_cpu(Airy airy) {
  std::vector<double> pixels(256);
  const double seconds = seconds_of([&] {
    for (unsigned pixel = 0; pixel < pixels.size(); ++pixel) pixels[pixel] = brightness(airy, pixel);
  });
  return {pixels, seconds};
}

int report(const char* processor, const Image& library, const Image& table) {
  double image_error = 0;
  for (std::size_t i = 0; i < table.pixels.size(); ++i) {
    const double error = std::abs(table.pixels[i] - library.pixels[i]);
    if (!(error <= image_error)) image_error = error;
  }
  double value_error = 0;
  for (double r = 0; r <= 16; r += 1e-4)
    value_error = std::max(value_error, std::abs(optics::airy{}(r)-LibraryAiry{}(r)));

  const double billions = 1e-9 * stars * static_cast<double>(table.pixels.size());
  std::printf("On the %s, in G values/s: j1 %.3g, table %.3g, which is %.1f times as fast.\n", processor,
              billions / library.seconds, billions / table.seconds, library.seconds / table.seconds);
  std::printf("Largest error: %.2g in a value, %.2g in a pixel. The tolerance is %g.\n", value_error, image_error,
              tolerance);
  return value_error <= tolerance && image_error <= tolerance ? 0 : 1;
}

#ifdef __CUDACC__

constexpr unsigned gpu_pixels = 1 << 20;

__global__ void with_library(double* image) {
  const unsigned pixel = blockIdx.x * blockDim.x + threadIdx.x;
  image[pixel] = brightness(LibraryAiry{}, pixel);
}

void with_table(double* image) {
  warptab::for_each<optics::airy>(
      gpu_pixels, nullptr, [=] __device__(std::size_t pixel, auto airy) { image[pixel] = brightness(airy, pixel); });
}

void check(cudaError_t code) {
  if (code != cudaSuccess) throw warptab::error(warptab::status::cuda_error, "%s", cudaGetErrorString(code));
}

template <class Launch>
Image on_gpu(Launch launch) {
  double* image = nullptr;
  check(cudaMalloc(&image, gpu_pixels * sizeof(double)));
  const double seconds = seconds_of([&] {
    launch(image);
    check(cudaGetLastError());
    check(cudaDeviceSynchronize());
  });
  std::vector<double> pixels(gpu_pixels);
  check(cudaMemcpy(pixels.data(), image, gpu_pixels * sizeof(double), cudaMemcpyDeviceToHost));
  check(cudaFree(image));
  return {pixels, seconds};
}

#endif

}  // namespace

int main() {
#ifdef __CUDACC__
  if (int devices = 0; cudaGetDeviceCount(&devices) == cudaSuccess && devices > 0) {
    const Image library = on_gpu([](double* image) { with_library<<<gpu_pixels / 256, 256>>>(image); });
    const Image table = on_gpu(with_table);
    return report("GPU", library, table);
  }
#endif
  return report("CPU", on_cpu(LibraryAiry{}), on_cpu(optics::airy{}));
}
