// Times a Job of textbook.cuh in each memory, and generated tables on the same inputs, each on its best launch shape.
#pragma once

#include <algorithm>
#include <cstdio>
#include <string>
#include <warptab/for_each.hpp>
#include <warptab/launch.cuh>
#include <warptab/static_for.hpp>

#include "harness/gpu.cuh"
#include "lut_gpu/textbook.cuh"

namespace warptab::bench {

/// A job inside a kernel that holds many other values, so that a multiprocessor runs only 512 threads.
template <class Job>
struct Laden : Job {};

template <class Job>
inline constexpr int held_values = 0;
template <class Job>
inline constexpr int held_values<Laden<Job>> = 96;
template <class Job>
inline constexpr u32 most_threads = held_values<Job> == 0 ? 1024 : 512;

static __device__ volatile float held_zeros[96];

/// A stream is a sequence of inputs and the sum of its lookups. Any launch shape gives the same sums.
template <class Job>
struct Work {
  typename Job::Sum* sums;
  u32 streams;
  int rounds;

  /// `round(draw, sum)` adds one lookup in each table to `sum`, and `draw(x)` gives it a lookup's inputs.
  template <class Round>
  __device__ __forceinline__ void run_stream(u32 stream, Round round) const {
    Random own(stream + 1);
    Random of_warp(~(stream / 32));
    const auto draw = [&](typename Job::Input* x) {
      for (int i = 0; i < Job::inputs; ++i) x[i] = Job::draw(own, of_warp);
    };
    float held[held_values<Job> + 1];
    static_for<held_values<Job>>([&](auto i) { held[i] = held_zeros[i]; });
    typename Job::Sum sum = 0;
#pragma unroll(Job::members > 1 || Job::inputs > 2 ? 1 : Job::inputs > 1 ? 4 : 16)
    for (int i = 0; i < rounds; ++i) round(draw, sum);
    static_for<held_values<Job>>([&](auto i) { sum += held[i]; });
    sums[stream] = sum;
  }

  template <class Round>
  __device__ __forceinline__ void run(Round round) const {
    for (u32 stream = blockIdx.x * blockDim.x + threadIdx.x; stream < streams; stream += gridDim.x * blockDim.x) {
      run_stream(stream, round);
    }
  }
};

template <class Job, class Table, class Draw>
__device__ __forceinline__ void add_members(const Table& table, const Draw& draw, typename Job::Sum& sum) {
#pragma unroll 10
  for (u32 member = 0; member < Table::members; ++member) {
    typename Job::Input x[Job::inputs];
    draw(x);
    const auto outputs = table.at(member, x);
    typename Job::Sum all = outputs[0];
    for (int output = 1; output < Table::outputs; ++output) all += outputs[output];
    sum += all;
  }
}

template <class Job, class... Table>
__global__ void __launch_bounds__(most_threads<Job>) generated_kernel(tables<Table...> held, Work<Job> work) {
  const auto staged = held.stage();
  work.run([&](const auto& draw, auto& sum) {
    static_for<sizeof...(Table)>([&](auto i) { add_members<Job>(staged.template get<i>(), draw, sum); });
  });
}

template <class Job>
struct StreamBody {
  Work<Job> work;

  template <class... Table>
  __device__ void operator()(std::size_t stream, const Table&... table) const {
    work.run_stream(stream, [&](const auto& draw, auto& sum) { (add_members<Job>(table, draw, sum), ...); });
  }
};

enum class Memory { shared, global, texture, constant };

static __constant__ uint4 textbook_constants[4096];

template <class Job, Memory Where>
struct TextbookTable {
  using Element = typename Job::Element;
  /// What a texture holds in place of an element.
  using Texel = std::conditional_t<sizeof(Element) == 8, int2, std::conditional_t<sizeof(Element) == 2, u16, Element>>;

  const Element* data;
  cudaTextureObject_t texture;

  __device__ void stage() const {
    if constexpr (Where == Memory::shared) {
      extern __shared__ uint4 textbook_shared[];
      auto* staged = reinterpret_cast<Element*>(textbook_shared);
      for (int i = threadIdx.x; i < Job::size; i += blockDim.x) staged[i] = data[i];
      __syncthreads();
    }
  }

  __device__ Element operator[](int i) const {
    extern __shared__ uint4 textbook_shared[];
    if constexpr (Where == Memory::shared) return reinterpret_cast<const Element*>(textbook_shared)[i];
    if constexpr (Where == Memory::global) return __ldg(data + i);
    if constexpr (Where == Memory::texture) return detail::bit_cast<Element>(tex1Dfetch<Texel>(texture, i));
    if constexpr (Where == Memory::constant) return reinterpret_cast<const Element*>(textbook_constants)[i];
  }
};

template <class Job, Memory Where>
__global__ void __launch_bounds__(most_threads<Job>) textbook_kernel(TextbookTable<Job, Where> table, Work<Job> work) {
  table.stage();
  work.run([&](const auto& draw, auto& sum) {
#pragma unroll 10
    for (int member = 0; member < Job::members; ++member) {
      typename Job::Input x[Job::inputs];
      draw(x);
      sum += Job::look_up(table, member, x);
    }
  });
}

/// Fills in a configuration's zeros as launch() does, for a kernel that takes `shared_bytes`.
template <class Kernel>
launch_config textbook_config(Kernel kernel, launch_config config, std::size_t shared_bytes) {
  check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, static_cast<int>(shared_bytes)));
  int blocks = 0;
  int threads = config.block.x;
  if (threads == 0) check(cudaOccupancyMaxPotentialBlockSize(&blocks, &threads, kernel, shared_bytes));
  check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, threads, shared_bytes));
  if (config.grid.x == 0) config.grid = blocks * detail::device_attribute(cudaDevAttrMultiProcessorCount);
  return {config.grid, dim3(threads), shared_bytes};
}

template <class Job>
class Comparison {
 public:
  /// Two lookups agree if they differ by no more than `tolerance`, besides a float's rounding.
  explicit Comparison(double tolerance = 0) : tolerance_(tolerance) {
    const std::vector<Element> values = Job::data();
    check(cudaMemcpy(data_.get(), values.data(), bytes, cudaMemcpyHostToDevice));
    cudaResourceDesc resource{};
    resource.resType = cudaResourceTypeLinear;
    resource.res.linear = {data_.get(), cudaCreateChannelDesc<typename TextbookTable<Job, Memory::texture>::Texel>(),
                           bytes};
    const cudaTextureDesc sampling{};
    check(cudaCreateTextureObject(&texture_, &resource, &sampling, nullptr));

    if constexpr (bytes <= 227 << 10) {
      if (int{bytes} <= detail::device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin))
        try_textbook<Memory::shared>("shared");
    }
    try_textbook<Memory::global>("global");
    try_textbook<Memory::texture>("texture fetches");
    if constexpr (bytes <= sizeof textbook_constants) {
      check(cudaMemcpyToSymbol(textbook_constants, values.data(), bytes));
      try_textbook<Memory::constant>("constant");
    }
  }
  ~Comparison() { cudaDestroyTextureObject(texture_); }
  Comparison(const Comparison&) = delete;
  Comparison& operator=(const Comparison&) = delete;

  /// The tables' members, taken in turn, are the job's. for_each counts as one more of warptab's launch shapes.
  template <class... Table>
  Row against() {
    const auto start = [](const launch_config& config, Work<Job> work) {
      launch(generated_kernel<Job, Table...>, config, work);
    };
    const auto each = [](const launch_config&, Work<Job> work) {
      for_each<Table...>(work.streams, nullptr, StreamBody<Job>{work});
    };
    check_results("for_each", each);
    const double by_launch = checked_seconds("launch", start, HUGE_VAL);
    const double by_for_each = gpu_seconds([&] { each({}, {sums_.get(), streams_, rounds}); }, 3);
    std::fprintf(stderr, "  launch %.3f ms, for_each %.3f ms\n", 1e3 * by_launch, 1e3 * by_for_each);
    return {"textbook in " + best_, best_seconds_, std::min(by_launch, by_for_each)};
  }

 private:
  using Element = typename Job::Element;
  using Sum = typename Job::Sum;
  static constexpr std::size_t bytes = Job::size * sizeof(Element);
  static constexpr int rounds = (Job::inputs == 1 ? 4000 : 800) / Job::members;

  template <Memory Where>
  void try_textbook(const char* name) {
    const auto start = [&](launch_config config, Work<Job> work) {
      const auto kernel = textbook_kernel<Job, Where>;
      config = textbook_config(kernel, config, Where == Memory::shared ? bytes : 0);
      kernel<<<config.grid, config.block, config.shared_bytes>>>({data_.get(), texture_}, work);
    };
    const double seconds = checked_seconds(name, start, best_seconds_);
    if (seconds < best_seconds_) best_ = name;
    best_seconds_ = std::min(best_seconds_, seconds);
  }

  /// The first kernel's results are those that the others must give.
  template <class Start>
  void check_results(const std::string& name, const Start& start) {
    check(cudaMemset(sums_.get(), 0xff, streams_ * sizeof(Sum)));
    start({}, {sums_.get(), streams_, 1});
    std::vector<Sum> sums(streams_);
    check(cudaMemcpy(sums.data(), sums_.get(), streams_ * sizeof(Sum), cudaMemcpyDeviceToHost));
    if (expected_.empty()) expected_ = sums;
    const auto agree = [&](double a, double b) {
      if (std::is_integral_v<Sum>) return a == b;
      return std::abs(a - b) <= tolerance_ * Job::members + (sizeof(Sum) == 4 ? 2e-6 : 1e-14) * std::abs(b);
    };
    require(std::equal(sums.begin(), sums.end(), expected_.begin(), agree),
            name + " differs from the first textbook kernel");
  }

  /// A kernel that takes four times as long as `to_beat` on a short run is not tried further.
  template <class Start>
  double checked_seconds(const std::string& name, const Start& start, double to_beat) {
    check_results(name, start);
    const int few = std::max(rounds / 20, 1);
    const double glimpse = gpu_seconds([&] { start({}, {sums_.get(), streams_, few}); }, 1) * rounds / few;
    if (glimpse > 4 * to_beat) return glimpse;
    double best = HUGE_VAL;
    for (const u32 block : {1024, 512, 256}) {
      if (block > most_threads<Job>) continue;
      // As many blocks as are resident, one thread for each stream, and one block for each multiprocessor.
      for (const u32 grid : {0U, streams_ / block, streams_ / 2048}) {
        const auto once = [&] { start({grid, block}, {sums_.get(), streams_, rounds}); };
        best = std::min(best, gpu_seconds(once, 3));
      }
    }
    return best;
  }

  double tolerance_;
  std::shared_ptr<Element> data_ = device_array<Element>(Job::size);
  u32 streams_ = 2048 * detail::device_attribute(cudaDevAttrMultiProcessorCount);
  std::shared_ptr<Sum> sums_ = device_array<Sum>(streams_);
  cudaTextureObject_t texture_ = 0;
  std::vector<Sum> expected_;
  std::string best_;
  double best_seconds_ = HUGE_VAL;
};

/// Adds a row that sets the tables against the best textbook kernel of the job.
template <class Job, class... Table>
void add_comparison(const std::string& name, const std::string& shape, double tolerance = 0) {
  add(name, shape, [tolerance] { return Comparison<Job>(tolerance).template against<Table...>(); });
}

}  // namespace warptab::bench
