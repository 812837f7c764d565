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

/// Writes the direct call's results to lookups[0], and the staged table's to lookups[1].
template <class Table>
__global__ void look_up(tables<Table> held, KnownLookup<Table> query, KnownLookup<Table>* lookups) {
  const auto [staged] = held.stage();
  KnownLookup<Table> direct = query;
  direct.take_from(Table{});
  query.take_from(staged);
  if (blockIdx.x != 0 || threadIdx.x != 0) return;
  lookups[0] = direct;
  lookups[1] = query;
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
    using Lookup = KnownLookup<decltype(table)>;
    const DeviceArray<Lookup> lookups(2);
    for (const Answer& answer : known_answers(Processor::gpu, name)) {
      launch(look_up<decltype(table)>, {}, Lookup::query_of(answer), lookups.data());
      for (const Lookup& lookup : lookups.read()) lookup.expect(answer);
    }
  });
}

}  // namespace
}  // namespace warptab::testing
