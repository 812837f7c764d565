// A table of 32 operations, applied in order. Unrolled at compile time, it leaves no table and no switch.
#include <cstdio>
#include <warptab/static_for.hpp>
#include <warptab/warp.hpp>

using warptab::u32;

enum class kind { add, multiply, rotate, fold };

struct operation {
  kind what;
  u32 operand;
};

constexpr int operation_count = 32;
constexpr operation operations[operation_count] = {
    {kind::add, 343}, {kind::multiply, 1019421}, {kind::rotate, 20}, {kind::fold, 11},
    {kind::add, 478}, {kind::multiply, 1019791}, {kind::rotate, 18}, {kind::fold, 18},
    {kind::add, 167}, {kind::multiply, 1019847}, {kind::rotate, 3},  {kind::fold, 16},
    {kind::add, 365}, {kind::multiply, 1018051}, {kind::rotate, 10}, {kind::fold, 12},
    {kind::add, 834}, {kind::multiply, 1015411}, {kind::rotate, 20}, {kind::fold, 17},
    {kind::add, 587}, {kind::multiply, 1013015}, {kind::rotate, 23}, {kind::fold, 11},
    {kind::add, 337}, {kind::multiply, 1004971}, {kind::rotate, 19}, {kind::fold, 15},
    {kind::add, 859}, {kind::multiply, 1000499}, {kind::rotate, 24}, {kind::fold, 10},
};

WARPTAB_HOST_DEVICE u32 apply(operation step, u32 x) {
  switch (step.what) {
    case kind::add:
      return x + step.operand;
    case kind::multiply:
      return x * step.operand;
    case kind::rotate:
      return x << step.operand | x >> (32 - step.operand);
    default:
      return x ^ x >> step.operand;
  }
}

WARPTAB_HOST_DEVICE u32 apply_all(u32 x) {
  warptab::static_for<operation_count>([&](auto i) {
    constexpr operation step = operations[i];
    x = apply(step, x);
  });
  return x;
}

WARPTAB_HOST_DEVICE u32 apply_one(int index, u32 x) {
  return warptab::dispatch<operation_count>(index, [&](auto i) {
    constexpr operation step = operations[i];
    return apply(step, x);
  });
}

constexpr int inputs = 32;

#ifdef __CUDACC__
/// The XOR of every lane's result. The warp's size is a template argument, so its reduction unrolls too.
template <int WarpSize>
__global__ void unrolled(u32* result) {
  *result = warptab::warp<WarpSize>::xor_all(apply_all(threadIdx.x));
}

bool run_on_gpu(u32& result) {
  u32* device_result = nullptr;
  if (cudaMalloc(&device_result, sizeof result) != cudaSuccess) return false;
  unrolled<inputs><<<1, inputs>>>(device_result);
  const cudaError_t code = cudaMemcpy(&result, device_result, sizeof result, cudaMemcpyDeviceToHost);
  if (code != cudaSuccess) std::fprintf(stderr, "operations: %s\n", cudaGetErrorString(code));
  cudaFree(device_result);
  return true;
}
#else
bool run_on_gpu(u32&) { return false; }
#endif

int main() {
  u32 interpreted = 0, dispatched = 0, result = 0;
  const bool on_gpu = run_on_gpu(result);
  for (u32 input = 0; input < inputs; ++input) {
    u32 a = input, b = input;
    for (int i = 0; i < operation_count; ++i) {
      a = apply(operations[i], a);
      b = apply_one(i, b);
    }
    interpreted ^= a;
    dispatched ^= b;
    if (!on_gpu) result ^= apply_all(input);
  }
  std::printf("interpreted %08x, dispatched %08x, unrolled on the %s %08x\n", interpreted, dispatched,
              on_gpu ? "GPU" : "CPU", result);
  return result == interpreted && dispatched == interpreted ? 0 : 1;
}
