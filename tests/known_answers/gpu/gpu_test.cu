#include <warptab/launch.cuh>

#include "known_answers/tables.hpp"
#include "support/gpu.cuh"

namespace warptab::testing {
namespace {

using KnownAnswers = GpuTest;

template <class Table>
__global__ void take_point(KnownPoint<Table>* point, u64 position) {
  point->take_from_accessors(position);
}

/// Writes the direct call's value, and then the staged table's.
template <class Table>
__global__ void look_up(tables<Table> held, KnownLookup<Table> query, typename Table::value_type* values) {
  const auto [staged] = held.stage();
  const auto direct_value = query.value_in(Table{});
  const auto staged_value = query.value_in(staged);
  if (blockIdx.x != 0 || threadIdx.x != 0) return;
  values[0] = direct_value;
  values[1] = staged_value;
}

TEST_F(KnownAnswers, AccessorsGiveThePoints) {
  for_each_sobol_table([](auto table, const std::string& name) {
    const DeviceArray<KnownPoint<decltype(table)>> point(1);
    for (const Answer& answer : known_answers(Processor::gpu, name)) {
      take_point<<<1, 1>>>(point.data(), position_of(answer));
      point.read()[0].expect(answer);
    }
  });
}

TEST_F(KnownAnswers, FillsGiveTheWordsOfRunTimeScrambles) {
  for_each_run_time_scramble([](auto table, const std::string& name) {
    const DeviceArray<typename decltype(table)::word_type> words(known_dimensions);
    for (const Answer& answer : known_answers(Processor::gpu, name)) {
      fill(table, words.data(), range{position_of(answer), 1}, nullptr, point_major());
      expect_answer(answer, words.read().data());
    }
  });
}

TEST_F(KnownAnswers, DirectAndStagedCallsGiveTheLookups) {
  for_each_lookup_table([](auto table, const std::string& name) {
    using Table = decltype(table);
    const DeviceArray<typename Table::value_type> values(2);
    for (const Answer& answer : known_answers(Processor::gpu, name)) {
      if (answer.quantity != "value") continue;
      launch(look_up<Table>, {}, KnownLookup<Table>::query_of(answer), values.data());
      for (const auto value : values.read()) expect_answer(answer, &value);
    }
  });
}

}  // namespace
}  // namespace warptab::testing
