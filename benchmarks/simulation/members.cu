// lut.members on the GPU: evaluate with a member for each point, against a textbook kernel.
#include <warptab/lut/evaluate.cuh>

#include "curves.cuh"
#include "simulation/items.cuh"

namespace warptab::bench {
namespace {

constexpr u32 point_count = 1 << 26;

struct Family {
  using Element = float;
  static constexpr int size = family_members * family_knots;
};

__global__ void draw_points_kernel(int* members, float* inputs) {
  const u32 i = blockIdx.x * blockDim.x + threadIdx.x;
  Random random(i + 1);
  members[i] = static_cast<int>(__umulhi(random.word(), family_members));
  inputs[i] = random.unit();
}

template <Memory Where>
__global__ void members_kernel(TextbookTable<Family, Where> table, const int* members, const float* inputs,
                               float* outputs) {
  table.stage();
#pragma unroll 4
  for (u32 i = blockIdx.x * blockDim.x + threadIdx.x; i < point_count; i += gridDim.x * blockDim.x) {
    const HandCell<family_knots, float> at(__ldg(inputs + i) * (family_knots - 1));
    const int first = min(max(__ldg(members + i), 0), family_members - 1) * family_knots + at.cell;
    outputs[i] = blend(table[first], table[first + 1], at.t);
  }
}

Row members_on_gpu() {
  const auto data = device_array<float>(Family::size);
  const auto members = device_array<int>(point_count);
  const auto inputs = device_array<float>(point_count);
  const auto outputs = device_array<float>(point_count);
  check(cudaMemcpy(data.get(), family_values().data(), Family::size * sizeof(float), cudaMemcpyHostToDevice));
  draw_points_kernel<<<point_count / 256, 256>>>(members.get(), inputs.get());
  const auto last_outputs = [&] {
    std::vector<float> last(1 << 16);
    check(cudaMemcpy(last.data(), outputs.get() + point_count - last.size(), last.size() * sizeof(float),
                     cudaMemcpyDefault));
    return last;
  };

  Row row{"", HUGE_VAL};
  const auto try_kernel = [&](auto kernel, int shared, const char* name) {
    check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, shared));
    const u32 looping = 2 * detail::device_attribute(cudaDevAttrMultiProcessorCount);
    for (const u32 grid : {looping, point_count / 4096}) {
      const double seconds = gpu_seconds(
          [&] { kernel<<<grid, 1024, shared>>>({data.get()}, members.get(), inputs.get(), outputs.get()); });
      if (seconds < row.peer_seconds) row = {name, seconds};
    }
  };
  try_kernel(members_kernel<Memory::global>, 0, "textbook in global");
  try_kernel(members_kernel<Memory::shared>, Family::size * sizeof(float), "textbook in shared");
  const std::vector<float> expected = last_outputs();

  check(cudaMemset(outputs.get(), 0xff, point_count * sizeof(float)));
  row.warptab_seconds =
      gpu_seconds([&] { evaluate(timed::curves{}, members.get(), inputs.get(), outputs.get(), point_count); });
  const auto agree = [](float a, float b) { return std::abs(a - b) <= 2e-6; };
  require(std::equal(expected.begin(), expected.end(), last_outputs().begin(), agree),
          "evaluate differs from the textbook");
  return row;
}

const Cases cases([] { add("lut.members", "20 x 1024 knots on the GPU", members_on_gpu); });

}  // namespace
}  // namespace warptab::bench
