// The work that `warptab tune` times for a lookup table.
#pragma once

#include <warptab/detail/tune/sum.cuh>

namespace warptab::detail {

enum class trial_access { random, clustered, uniform, given };

/// Enough uses for each thread that staging and the launch do not count.
inline constexpr u32 trial_steps = 512;
/// What launch() chooses by itself. Smaller blocks would stage more copies of a table, and leave less of the cache.
inline constexpr u32 lookup_block = 1024;

__device__ inline u32 trial_seed(u32 number) {
  number = (number + 1) * 0x9e3779b9u;
  number = (number ^ number >> 15) * 0x85ebca6bu;
  return number ^ number >> 13;
}

/// Fractions of 2^32 in one access pattern, at a multiply-add or two each.
template <trial_access Access>
class trial_fractions {
 public:
  __device__ explicit trial_fractions(u32 item) : own_(trial_seed(item)), warps_(trial_seed(~(item / 32))) {}

  __device__ u32 next() {
    own_ = own_ * 1664525u + 1013904223u;
    warps_ = warps_ * 1664525u + 1013904223u;
    if constexpr (Access == trial_access::clustered) return warps_ + (own_ >> 6);
    return Access == trial_access::uniform ? warps_ : own_;
  }

 private:
  u32 own_;
  u32 warps_;
};

template <class Table, int Input>
__device__ typename Table::input_type trial_input(u32 fraction) {
  using input = typename Table::input_type;
  const auto low = Table::low(Input), high = Table::high(Input);
  if constexpr (Table::indexed) {
    return static_cast<input>(low) + __umulhi(fraction, static_cast<u32>(high - low + 1));
  } else {
    const input width = high - low;
    return __uint_as_float(0x3f800000u | fraction >> 9) * width + static_cast<input>(low - width);
  }
}

template <class Table>
inline constexpr int trial_row = Table::inputs + (Table::family ? 1 : 0);

template <class Table, trial_access Access>
__global__ void __launch_bounds__(lookup_block)
    lookup_trial(tables<Table> given, u32 items, const typename Table::input_type* queries, u32 rows, u32* total) {
  const auto staged = given.stage();
  const auto& [table] = staged;
  u32 sum = 0;
  for (u32 item = blockIdx.x * lookup_block + threadIdx.x; item < items; item += gridDim.x * lookup_block) {
    trial_fractions<Access> fractions(item);
    [[maybe_unused]] u32 row = Access == trial_access::given ? item % rows : 0;
    u32 member = 0;
#pragma unroll 4
    for (u32 step = 0; step < trial_steps; ++step) {
      typename Table::input_type x[Table::inputs];
      if constexpr (Access == trial_access::given) {
        // Neighbouring threads take neighbouring rows of the file.
        const auto* query = queries + u64{row} * trial_row<Table>;
        if constexpr (Table::family) member = static_cast<u32>(*query++) - Table::first_member;
        static_for<Table::inputs>([&](auto i) { x[i] = query[i]; });
        row += lookup_block % rows;
        if (row >= rows) row -= rows;
      } else {
        if constexpr (Table::family && Access == trial_access::random) {
          member = __umulhi(fractions.next(), Table::members);
        } else {
          member = member + 1 == Table::members ? 0 : member + 1;
        }
        static_for<Table::inputs>([&](auto i) { x[i] = trial_input<Table, decltype(i)::value>(fractions.next()); });
      }
      const auto y = table.at(Table::first_member + member, x);
#pragma unroll
      for (int output = 0; output < Table::outputs; ++output) sum += trial_bits(y[output]);
    }
  }
  atomicAdd(total, sum);
}

template <class Input>
const Input* upload_queries(const trial_call& call) {
  if (call.query_numbers == 0) return nullptr;
  Input* const converted = new Input[call.query_numbers];
  for (u64 i = 0; i < call.query_numbers; ++i) converted[i] = static_cast<Input>(call.queries[i]);
  Input* const queries = trial_allocate<Input>(call.query_numbers);
  const cudaError_t copied = cudaMemcpy(queries, converted, call.query_numbers * sizeof(Input), cudaMemcpyDefault);
  delete[] converted;
  check_cuda(copied, "upload the queries");
  return queries;
}

template <class Table, trial_access Access>
trial_output lookup_work(const trial_call& call) {
  static const auto* const queries = upload_queries<typename Table::input_type>(call);
  // 6 blocks for each multiprocessor share out evenly, whether 1 or 2 of them fit at once.
  const u32 items = device_attribute(cudaDevAttrMultiProcessorCount) * 6 * lookup_block;
  u32* const total = cleared_total();
  launch(lookup_trial<Table, Access>, launch_config{0, lookup_block}, items, queries,
         static_cast<u32>(call.query_numbers / trial_row<Table>), total);
  return {total, sizeof *total, double{trial_steps} * items};
}

}  // namespace warptab::detail
