#include "known_answers/tables.hpp"
#include "runtime/cpu/support.hpp"

namespace warptab::testing {
namespace {

TEST(HostAccessors, GiveTheKnownPoints) {
  for_each_sobol_table([](auto table, const std::string& name) {
    for (const Answer& answer : known_answers(Processor::cpu, name)) {
      KnownPoint<decltype(table)> point;
      point.take_from_accessors(position_of(answer));
      point.expect(answer);
    }
  });
}

TEST(HostAccessors, GiveTheKnownLookups) {
  for_each_lookup_table([](auto table, const std::string& name) {
    for (const Answer& answer : known_answers(Processor::cpu, name)) {
      using Lookup = KnownLookup<decltype(table)>;
      const Lookup lookup = Lookup::query_of(answer);
      if (answer.quantity == "value") {
        const auto value = lookup.value_in(table);
        expect_answer(answer, &value);
      } else if constexpr (std::is_floating_point_v<typename Lookup::Input>) {
        expect_answer(answer, lookup.derivatives().data());
      }
    }
  });
}

TEST_P(EveryTarget, FillsTheKnownPoints) {
  const auto check = [](auto table, const std::string& name) {
    for (const Answer& answer : known_answers(Processor::cpu, name)) {
      KnownPoint<decltype(table)> point;
      const range one{position_of(answer), 1};
      cpu::fill(table, point.words, one, point_major(), on_threads(1));
      cpu::fill_uniform(table, point.floats, one, point_major(), on_threads(1));
      cpu::fill_uniform(table, point.doubles, one, point_major(), on_threads(1));
      cpu::fill_normal(table, point.normal_floats, one, point_major(), on_threads(1));
      cpu::fill_normal(table, point.normal_doubles, one, point_major(), on_threads(1));
      point.expect(answer);
    }
  };
  for_each_sobol_table(check);
  for_each_run_time_scramble(check);
}

TEST_P(EveryTarget, EvaluatesTheKnownLookups) {
  // Enough copies of a query for whole vectors and a remainder.
  static constexpr int copies = 131;
  for_each_lookup_table([](auto table, const std::string& name) {
    using Table = decltype(table);
    for (const Answer& answer : known_answers(Processor::cpu, name)) {
      if (answer.quantity != "value") continue;
      const auto lookup = KnownLookup<Table>::query_of(answer);
      typename Table::input_type inputs[copies * Table::inputs];
      for (int i = 0; i < copies * Table::inputs; ++i) inputs[i] = lookup.inputs[i % Table::inputs];
      typename Table::value_type values[copies];
      cpu::evaluate(table, inputs, values, copies, on_threads(1));
      expect_answer(answer, &values[0]);
      expect_answer(answer, &values[copies - 1]);
    }
  });
}

INSTANTIATE_TEST_SUITE_P(KnownAnswers, EveryTarget, targets, target_name);

}  // namespace
}  // namespace warptab::testing
