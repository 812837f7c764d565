// warptab::evaluate on arrays in device memory, against a textbook kernel and a memset of as many bytes.
#include "lut_gpu/compare.cuh"
#include "one.cuh"
#include "plane.cuh"
#include "uneven1000.cuh"
#include "uneven10000.cuh"

namespace warptab::bench {
namespace {

__global__ void draw_kernel(float* inputs) {
  const u32 i = blockIdx.x * blockDim.x + threadIdx.x;
  inputs[i] = Random(i + 1).unit();
}

template <class Job, Memory Where>
__global__ void array_kernel(TextbookTable<Job, Where> table, const float* inputs, float* outputs, u32 count) {
  table.stage();
#pragma unroll 4
  for (u32 i = blockIdx.x * blockDim.x + threadIdx.x; i < count; i += gridDim.x * blockDim.x) {
    float x[Job::inputs];
    for (int input = 0; input < Job::inputs; ++input) x[input] = __ldg(inputs + i * Job::inputs + input);
    outputs[i] = Job::look_up(table, 0, x);
  }
}

template <class Job, class Table>
class ArrayComparison {
 public:
  Row measure() {
    draw_kernel<<<count * Job::inputs / 256, 256>>>(arrays_.get());
    Row row{"textbook in global", textbook_seconds<Memory::global>()};
    if constexpr (bytes <= 96 << 10) {
      const double staged = textbook_seconds<Memory::shared>();
      if (staged < row.peer_seconds) row = {"textbook in shared", staged};
    }
    const std::vector<float> expected = last_outputs();
    check(cudaMemset(outputs(), 0xff, count * sizeof(float)));
    const auto once = [&] { evaluate(Table{}, arrays_.get(), outputs(), count); };
    once();
    const auto agree = [](float a, float b) { return std::abs(a - b) <= 2e-6 * std::abs(b); };
    require(std::equal(expected.begin(), expected.end(), last_outputs().begin(), agree),
            "evaluate differs from the textbook");
    row.warptab_seconds = gpu_seconds(once);
    row.floor_seconds = memset_seconds(arrays_.get(), count * (Job::inputs + 1) * sizeof(float));
    return row;
  }

 private:
  static constexpr u32 count = 1 << 26;
  static constexpr std::size_t bytes = Job::size * sizeof(float);

  float* outputs() const { return arrays_.get() + count * Job::inputs; }

  std::vector<float> last_outputs() const {
    std::vector<float> last(1 << 20);
    check(cudaMemcpy(last.data(), outputs() + count - last.size(), last.size() * sizeof(float), cudaMemcpyDefault));
    return last;
  }

  template <Memory Where>
  double textbook_seconds() {
    check(cudaMemcpy(data_.get(), Job::data().data(), bytes, cudaMemcpyHostToDevice));
    const auto kernel = array_kernel<Job, Where>;
    double best = HUGE_VAL;
    for (const u32 block : {1024, 256}) {
      for (const u32 grid : {0U, count / block / 4}) {
        const launch_config config = textbook_config(kernel, {grid, block}, Where == Memory::shared ? bytes : 0);
        const auto once = [&] {
          kernel<<<config.grid, block, config.shared_bytes>>>({data_.get()}, arrays_.get(), outputs(), count);
        };
        best = std::min(best, gpu_seconds(once, 3));
      }
    }
    return best;
  }

  std::shared_ptr<float> data_ = device_array<float>(Job::size);
  std::shared_ptr<float> arrays_ = device_array<float>(count * (Job::inputs + 1));
};

template <class Job, class Table>
void add_arrays(const std::string& shape) {
  add("lut.array", shape, [] { return ArrayComparison<Job, Table>().measure(); });
}

const Cases cases([] {
  add_arrays<Multilinear<1, 1024>, timed::one>("4 KB");
  add_arrays<Searched<1000, Knotting::uneven>, timed::uneven1000>("1000 uneven knots");
  add_arrays<Searched<10000, Knotting::uneven>, timed::uneven10000>("10000 uneven knots");
  add_arrays<Multilinear<1, 256, 2>, timed::plane>("256 x 256");
});

}  // namespace
}  // namespace warptab::bench
