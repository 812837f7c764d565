// Times a kernel in which each item adds up some lookups: by a textbook's code in each memory, and in a generated
// table.
//
// A Job has
//   Element, size, data()     the table as the textbook stores it
//   Real, inputs, draw(random, input)  the arguments of a lookup
//   by_hand(table, x), by_table(table, x)  the lookup, with its results added up
#pragma once

#include <warptab/for_each.hpp>

#include "lut_gpu/compare.cuh"
#include "simulation/samples.hpp"

namespace warptab::bench {

inline constexpr u32 item_count = 1 << 23;
inline constexpr int lookups_an_item = 16;

template <class Job, class LookUp>
__device__ __forceinline__ typename Job::Real item_sum(u32 item, LookUp look_up) {
  Random random(item + 1);
  typename Job::Real sum = 0;
#pragma unroll 4
  for (int lookup = 0; lookup < lookups_an_item; ++lookup) {
    typename Job::Real x[Job::inputs];
    for (int input = 0; input < Job::inputs; ++input) x[input] = Job::draw(random, input);
    sum += look_up(x);
  }
  return sum;
}

template <class Job, Memory Where>
__global__ void __launch_bounds__(1024) hand_items_kernel(TextbookTable<Job, Where> table, typename Job::Real* sums) {
  table.stage();
  for (u32 i = blockIdx.x * blockDim.x + threadIdx.x; i < item_count; i += gridDim.x * blockDim.x) {
    sums[i] = item_sum<Job>(i, [&](const auto* x) { return Job::by_hand(table, x); });
  }
}

template <class Job>
struct TableItem {
  typename Job::Real* sums;

  template <class Table>
  __device__ __forceinline__ void operator()(std::size_t i, const Table& table) const {
    sums[i] = item_sum<Job>(static_cast<u32>(i), [&](const auto* x) { return Job::by_table(table, x); });
  }
};

template <class Job, class Table>
__global__ void direct_items_kernel(TableItem<Job> item) {
  item(blockIdx.x * blockDim.x + threadIdx.x, Table{});
}

/// With `Direct`, both sides keep one thread for each item. Otherwise the textbook's blocks may also loop.
template <class Job, class Table, bool Direct>
class ItemContest {
 public:
  Row measure() {
    const std::vector<Element> values = Job::data();
    check(cudaMemcpy(data_.get(), values.data(), bytes, cudaMemcpyHostToDevice));
    cudaResourceDesc resource{};
    resource.resType = cudaResourceTypeLinear;
    resource.res.linear = {data_.get(), cudaCreateChannelDesc<typename TextbookTable<Job, Memory::texture>::Texel>(),
                           bytes};
    const cudaTextureDesc sampling{};
    check(cudaCreateTextureObject(&texture_, &resource, &sampling, nullptr));

    try_by_hand<Memory::global>("global");
    try_by_hand<Memory::texture>("texture fetches");
    if constexpr (bytes <= 96 << 10) try_by_hand<Memory::shared>("shared");
    if constexpr (bytes <= 8 << 10) {
      check(cudaMemcpyToSymbol(textbook_constants, values.data(), bytes));
      try_by_hand<Memory::constant>("constant");
    }
    check(cudaDestroyTextureObject(texture_));
    row_.warptab_seconds = checked_seconds("warptab", [&] {
      if constexpr (Direct) direct_items_kernel<Job, Table><<<item_count / 256, 256>>>({sums_.get()});
      if constexpr (!Direct) for_each<Table>(item_count, nullptr, TableItem<Job>{sums_.get()});
    });
    return row_;
  }

 private:
  using Element = typename Job::Element;
  using Real = typename Job::Real;
  static constexpr std::size_t bytes = Job::size * sizeof(Element);

  template <Memory Where>
  void try_by_hand(const std::string& memory) {
    const auto kernel = hand_items_kernel<Job, Where>;
    const int shared = Where == Memory::shared ? bytes : 0;
    check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, shared));
    for (const int block : {256, 1024}) {
      int resident = 0;
      check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, kernel, block, shared));
      const u32 looping = resident * detail::device_attribute(cudaDevAttrMultiProcessorCount);
      for (const u32 grid : {item_count / block, looping}) {
        if (Direct && grid == looping) continue;
        const double seconds = checked_seconds(memory, [&] {
          kernel<<<grid, block, shared>>>({data_.get(), texture_}, sums_.get());
        });
        if (row_.peer.empty() || seconds < row_.peer_seconds) row_ = {"textbook in " + memory, seconds};
      }
    }
  }

  /// A slope jumps at a knot, where rounding chooses the cell, so it is the mean difference that must be small.
  double checked_seconds(const std::string& name, const std::function<void()>& start) {
    std::vector<Real> found(1 << 14);
    check(cudaMemset(sums_.get(), 0xff, item_count * sizeof(Real)));
    start();
    check(cudaMemcpy(found.data(), sums_.get() + item_count - found.size(), found.size() * sizeof(Real),
                     cudaMemcpyDefault));
    if (expected_.empty()) expected_ = found;
    double difference = 0;
    for (std::size_t i = 0; i < found.size(); ++i) difference += std::abs(found[i] / expected_[i] - 1.0) / found.size();
    require(difference <= (sizeof(Real) == 4 ? 1e-5 : 1e-13), name + " differs from the first textbook kernel");
    return gpu_seconds(start, 3);
  }

  std::shared_ptr<Element> data_ = device_array<Element>(Job::size);
  std::shared_ptr<Real> sums_ = device_array<Real>(item_count);
  cudaTextureObject_t texture_ = 0;
  std::vector<Real> expected_;
  Row row_{};
};

template <class Job, class Table, bool Direct = false>
void add_items(const std::string& name, const std::string& shape) {
  add(name, shape, [] { return ItemContest<Job, Table, Direct>().measure(); });
}

/// A cell of `Knots` even knots and the place within it, from a position that counts cells. It is clamped, and t is
/// NaN if the position is.
template <int Knots, class Real>
struct HandCell {
  __device__ explicit HandCell(Real position) {
    const Real inside = fmin(fmax(position, Real{0}), Real{Knots - 1});
    cell = min(static_cast<int>(inside), Knots - 2);
    t = position == position ? inside - cell : position;
  }

  int cell;
  Real t;
};

template <class Number>
struct UnitInputs {
  using Real = Number;
  __device__ static Real draw(Random& random, int /*input*/) { return random.unit(); }
};

}  // namespace warptab::bench
