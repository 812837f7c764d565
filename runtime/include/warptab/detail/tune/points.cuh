// The work that `warptab tune` times for a Sobol table.
#pragma once

#include <warptab/detail/tune/sum.cuh>
#include <warptab/sobol.hpp>

namespace warptab::detail {

/// Points in order through for_each_point, with a consumer of one multiply-add.
template <class Table>
__global__ void __launch_bounds__(trial_block) points_trial(tables<Table> given, range points, u32* total) {
  const auto staged = given.stage();
  const auto& [table] = staged;
  u32 sum = 0;
  for_each_point(table, points, [&](auto point) {
    u32 mixed = 0;
    static_for<Table::dimensions()>([&](auto d) { mixed = mixed * 33 + trial_bits(point.word(d)); });
    sum += mixed ^ mixed >> 15;
  });
  atomicAdd(total, sum);
}

template <class Table>
trial_output points_work(const trial_call& /*call*/) {
  constexpr u64 wanted = (u64{1} << 30) / Table::dimensions();
  const convention rules = Table::rules();
  const u64 last = rules.last_index - rules.first_index;
  const range points{0, last < wanted ? last + 1 : wanted};
  u32* const total = cleared_total();
  launch(points_trial<Table>, launch_config{0, trial_block}, points, total);
  return {total, sizeof *total, static_cast<double>(points.count) * Table::dimensions()};
}

}  // namespace warptab::detail
