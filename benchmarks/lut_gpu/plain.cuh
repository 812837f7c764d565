// Kernels as people write them: an item comes from memory, takes a few lookups, and goes back.
//
// An Item is a functor that computes one result from its number, its input and a table. It is timed on a table that is
// written by hand, and on a generated one in each of the three ways to call it.
#pragma once

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>
#include <warptab/for_each.hpp>
#include <warptab/launch.cuh>

#include "harness/gpu.cuh"
#include "lut_gpu/textbook.cuh"

namespace warptab::bench {

enum class Way { direct, staged, for_each };

template <class Element>
struct InGlobal {
  const Element* data;
  __device__ Element operator[](u32 index) const { return __ldg(data + index); }
};

/// `ByHand` makes a table out of anything that can be subscripted, and has `Element`, `size` and `data()`.
template <class Item, class ByHand, class Number>
__global__ void hand_global_kernel(const typename ByHand::Element* table, const Number* in, Number* out) {
  const u32 i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = Item{}(i, in[i], ByHand::over(InGlobal<typename ByHand::Element>{table}));
}

template <class Item, class ByHand, class Number>
__global__ void __launch_bounds__(1024)
    hand_shared_kernel(const typename ByHand::Element* table, const Number* in, Number* out) {
  extern __shared__ uint4 hand_memory[];
  auto* const copy = reinterpret_cast<typename ByHand::Element*>(hand_memory);
  for (u32 k = threadIdx.x; k < ByHand::size; k += blockDim.x) copy[k] = table[k];
  __syncthreads();
  for (u32 i = blockIdx.x * blockDim.x + threadIdx.x; i < Item::count; i += gridDim.x * blockDim.x) {
    out[i] = Item{}(i, in[i], ByHand::over(copy));
  }
}

template <class Item, class Table, class Number>
__global__ void direct_call_kernel(const Number* in, Number* out) {
  const u32 i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = Item{}(i, in[i], Table{});
}

template <class Item, class Table, class Number>
__global__ void staged_call_kernel(tables<Table> held, const Number* in, Number* out) {
  const auto [table] = held.stage();
  const u32 i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i] = Item{}(i, in[i], table);
}

template <class Item, class Number>
struct ItemBody {
  const Number* in;
  Number* out;

  template <class Table>
  __device__ void operator()(std::size_t i, const Table& table) const {
    out[i] = Item{}(static_cast<u32>(i), in[i], table);
  }
};

template <class Number>
__global__ void random_inputs_kernel(Number* in) {
  const u32 i = blockIdx.x * blockDim.x + threadIdx.x;
  Random random(i + 1);
  if constexpr (std::is_integral_v<Number>) {
    u64 bits = (i + 1) * 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 31) * 0xd6e8feb86659fd93;
    in[i] = static_cast<Number>(bits ^ bits >> 32);
  } else {
    in[i] = random.unit();
  }
}

/// The peer keeps one thread an item, except against for_each, where it is the faster of that and a kernel that loops
/// over a copy in shared memory.
template <Way How, class Item, class ByHand, class Table>
Row plain_row() {
  using Number = typename Item::Number;
  constexpr u32 blocks = Item::count / Item::block;
  const std::vector<typename ByHand::Element> values = ByHand::data();
  const std::size_t bytes = values.size() * sizeof values[0];
  const auto table = device_array<typename ByHand::Element>(values.size());
  const auto arrays = device_array<Number>(2 * Item::count);
  Number* const in = arrays.get();
  Number* const out = in + Item::count;
  check(cudaMemcpy(table.get(), values.data(), bytes, cudaMemcpyHostToDevice));
  random_inputs_kernel<<<Item::count / 256, 256>>>(in);

  std::vector<Number> expected;
  const auto checked_seconds = [&](const std::string& name, const std::function<void()>& start) {
    check(cudaMemset(out, 0xff, Item::count * sizeof(Number)));
    start();
    std::vector<Number> found(1 << 14);
    check(cudaMemcpy(found.data(), out + Item::count - found.size(), found.size() * sizeof(Number), cudaMemcpyDefault));
    if (expected.empty()) expected = found;
    const auto agree = [](Number a, Number b) {
      return std::is_integral_v<Number> ? a == b : std::abs(static_cast<double>(a) - b) <= 2e-5 * std::abs(1.0 * b);
    };
    require(std::equal(found.begin(), found.end(), expected.begin(), agree), name + " differs from the hand's kernel");
    return gpu_seconds(start, 5);
  };

  Row row{"by hand in global", checked_seconds("global", [&] {
            hand_global_kernel<Item, ByHand><<<blocks, Item::block>>>(table.get(), in, out);
          })};
  if constexpr (How == Way::for_each && ByHand::size * sizeof values[0] <= 227 << 10) {
    const auto kernel = hand_shared_kernel<Item, ByHand, Number>;
    if (bytes <= detail::current_gpu().block_shared_bytes) {
      check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, static_cast<int>(bytes)));
      int resident = 0;
      check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, kernel, 1024, bytes));
      const int grid = resident * detail::device_attribute(cudaDevAttrMultiProcessorCount);
      const double seconds = checked_seconds("shared", [&] { kernel<<<grid, 1024, bytes>>>(table.get(), in, out); });
      if (seconds < row.peer_seconds) row = {"by hand in shared", seconds};
    }
  }
  row.warptab_seconds = checked_seconds("warptab", [&] {
    if constexpr (How == Way::direct) direct_call_kernel<Item, Table><<<blocks, Item::block>>>(in, out);
    if constexpr (How == Way::staged) launch(staged_call_kernel<Item, Table, Number>, {blocks, Item::block}, in, out);
    if constexpr (How == Way::for_each) for_each<Table>(Item::count, nullptr, ItemBody<Item, Number>{in, out});
  });
  return row;
}

/// Linear interpolation by hand in a family of curves on [0, 1], with the same clamping and NaN as warptab's.
template <int Members, int Knots>
struct HandCurves {
  using Element = float;
  static constexpr u32 size = Members * Knots;

  static std::vector<float> data() { return Multilinear<Members, Knots>::data(); }

  template <class Values>
  struct Table {
    static constexpr bool family = true;
    Values values;

    __device__ float operator()(u32 member, float x) const {
      const float position = fminf(fmaxf(x, 0), 1) * (Knots - 1);
      const int cell = min(static_cast<int>(position), Knots - 2);
      const float low = values[member * Knots + cell];
      return fmaf(x == x ? position - cell : x, values[member * Knots + cell + 1] - low, low);
    }
  };
  template <class Values>
  __device__ static Table<Values> over(Values values) {
    return {values};
  }
};

enum class MemberBy { warp, thread };

/// The sum of some lookups at unrelated places. Either a warp reads one member at a time, or each thread picks its own.
template <int Members, int Lookups, MemberBy Picker>
struct CurveSum {
  using Number = float;
  static constexpr u32 count = 1 << 25;
  static constexpr u32 block = 256;

  template <class Table>
  __device__ __forceinline__ float operator()(u32 i, float input, const Table& table) const {
    u32 bits = __float_as_uint(input) * 0x9e3779b9u;
    float sum = 0;
#pragma unroll 8
    for (int lookup = 0; lookup < Lookups; ++lookup) {
      bits = bits * 1664525u + 1013904223u;
      const float x = __uint_as_float(__funnelshift_r(bits, 0x7f, 9)) - 1;
      const u32 own = __umulhi(__funnelshift_l(bits, bits, 20), Members);
      if constexpr (Table::family) {
        sum += table(Picker == MemberBy::thread ? own : (i / 32 + lookup) % Members, x);
      } else {
        sum += table(x);
      }
    }
    return sum;
  }
};

template <class Table, int Knots, int Lookups, MemberBy Picker>
void add_curve_ways(const std::string& tables) {
  using Item = CurveSum<Table::members, Lookups, Picker>;
  using ByHand = HandCurves<Table::members, Knots>;
  const std::string member = !Table::family ? "" : Picker == MemberBy::warp ? "; member by warp" : "; member by thread";
  const std::string shape = tables + "; " + std::to_string(Lookups) + " an item" + member;
  add("lut.plain.direct", shape, plain_row<Way::direct, Item, ByHand, Table>);
  add("lut.plain.staged", shape, plain_row<Way::staged, Item, ByHand, Table>);
  add("lut.plain.for_each", shape, plain_row<Way::for_each, Item, ByHand, Table>);
  if (!Table::family && Lookups == 64) add("lut.plain.one", shape, plain_row<Way::for_each, Item, ByHand, Table>);
}

/// All rows for one set of tables. `Fitted` is the same set with a tolerance of 1e-5.
template <class Table, class Fitted, int Knots>
void add_plain_curves(const std::string& tables) {
  add_curve_ways<Table, Knots, 1, MemberBy::warp>(tables);
  add_curve_ways<Table, Knots, 8, MemberBy::warp>(tables);
  add_curve_ways<Table, Knots, 64, MemberBy::warp>(tables);
  if constexpr (Table::family) {
    add_curve_ways<Table, Knots, 8, MemberBy::thread>(tables);
    add_curve_ways<Table, Knots, 64, MemberBy::thread>(tables);
  }
  using Item = CurveSum<Table::members, 64, MemberBy::thread>;
  add("lut.plain.fitted", tables, plain_row<Way::for_each, Item, HandCurves<Table::members, Knots>, Fitted>);
}

}  // namespace warptab::bench
