// The tables of fixtures/tables.toml, and the calls that give their known answers on the host and on the device.
#pragma once

#include <utility>

#include "acklam32.cuh"
#include "acklam64.cuh"
#include "akima_double.cuh"
#include "akima_float.cuh"
#include "bicubic_double.cuh"
#include "bicubic_float.cuh"
#include "bilinear_double.cuh"
#include "bilinear_float.cuh"
#include "curand32.cuh"
#include "curand64.cuh"
#include "even_double.cuh"
#include "even_float.cuh"
#include "index_double.cuh"
#include "index_float.cuh"
#include "known_answers/answers.hpp"
#include "linear_double.cuh"
#include "linear_float.cuh"
#include "lms32.cuh"
#include "lms64.cuh"
#include "loglog_double.cuh"
#include "loglog_float.cuh"
#include "logx_double.cuh"
#include "logx_float.cuh"
#include "natural_double.cuh"
#include "natural_float.cuh"
#include "nearest_double.cuh"
#include "nearest_float.cuh"
#include "notaknot_double.cuh"
#include "notaknot_float.cuh"
#include "owen32.cuh"
#include "owen64.cuh"
#include "pchip_double.cuh"
#include "pchip_float.cuh"
#include "shift32.cuh"
#include "shift64.cuh"
#include "table32.cuh"
#include "table64.cuh"
#include "tetrahedral_double.cuh"
#include "tetrahedral_float.cuh"

namespace warptab::testing {

/// Calls visit(table, name).
template <class Visit>
void for_each_sobol_table(Visit visit) {
  visit(known::shift32<>{}, "shift32");
  visit(known::lms32<>{}, "lms32");
  visit(known::owen32<>{}, "owen32");
  visit(known::table32<>{}, "table32");
  visit(known::acklam32<>{}, "acklam32");
  visit(known::curand32<>{}, "curand32");
  visit(known::shift64<>{}, "shift64");
  visit(known::lms64<>{}, "lms64");
  visit(known::owen64<>{}, "owen64");
  visit(known::table64<>{}, "table64");
  visit(known::acklam64<>{}, "acklam64");
  visit(known::curand64<>{}, "curand64");
}

template <class Visit>
void for_each_lookup_table(Visit visit) {
  visit(known::index_float{}, "index_float");
  visit(known::index_double{}, "index_double");
  visit(known::linear_float{}, "linear_float");
  visit(known::linear_double{}, "linear_double");
  visit(known::nearest_float{}, "nearest_float");
  visit(known::nearest_double{}, "nearest_double");
  visit(known::logx_float{}, "logx_float");
  visit(known::logx_double{}, "logx_double");
  visit(known::loglog_float{}, "loglog_float");
  visit(known::loglog_double{}, "loglog_double");
  visit(known::natural_float{}, "natural_float");
  visit(known::natural_double{}, "natural_double");
  visit(known::notaknot_float{}, "notaknot_float");
  visit(known::notaknot_double{}, "notaknot_double");
  visit(known::pchip_float{}, "pchip_float");
  visit(known::pchip_double{}, "pchip_double");
  visit(known::akima_float{}, "akima_float");
  visit(known::akima_double{}, "akima_double");
  visit(known::even_float{}, "even_float");
  visit(known::even_double{}, "even_double");
  visit(known::bilinear_float{}, "bilinear_float");
  visit(known::bilinear_double{}, "bilinear_double");
  visit(known::bicubic_float{}, "bicubic_float");
  visit(known::bicubic_double{}, "bicubic_double");
  visit(known::tetrahedral_float{}, "tetrahedral_float");
  visit(known::tetrahedral_double{}, "tetrahedral_double");
}

/// Calls visit(table, name) with each scramble that the manifest names, now chosen at run time.
template <class Visit>
void for_each_run_time_scramble(Visit visit) {
  constexpr u64 seed = 1234567890123;
  const std::pair<scramble, std::string> kinds[] = {
      {scramble::shift, "shift"}, {scramble::lms, "lms"}, {scramble::owen, "owen"}};
  for (const auto& [kind, name] : kinds) {
    visit(known::table32<>::scrambled(kind, seed), name + "32");
    visit(known::table64<>::scrambled(kind, seed), name + "64");
  }
}

inline constexpr int known_dimensions = 4;

inline u64 position_of(const Answer& answer) { return numbers_of<u64>(answer.query).at(0); }

/// One point of a Sobol table, as every quantity.
template <class Table>
struct KnownPoint {
  typename Table::word_type words[known_dimensions];
  float floats[known_dimensions];
  double doubles[known_dimensions];
  float normal_floats[known_dimensions];
  double normal_doubles[known_dimensions];

  WARPTAB_HOST_DEVICE void take_from_accessors(u64 position) {
    for (int d = 0; d < known_dimensions; ++d) {
      words[d] = Table::word(position, d);
      floats[d] = Table::template uniform<float>(position, d);
      doubles[d] = Table::template uniform<double>(position, d);
      normal_floats[d] = Table::template normal<float>(position, d);
      normal_doubles[d] = Table::template normal<double>(position, d);
    }
  }

  void expect(const Answer& answer) const {
    if (answer.quantity == "raw") return expect_answer(answer, words);
    if (answer.quantity == "float") return expect_answer(answer, floats);
    if (answer.quantity == "double") return expect_answer(answer, doubles);
    if (answer.quantity == "normal-float") return expect_answer(answer, normal_floats);
    if (answer.quantity == "normal-double") return expect_answer(answer, normal_doubles);
    FAIL() << "unknown quantity: " << answer.line;
  }
};

/// One query of a lookup table.
template <class Table>
struct KnownLookup {
  using Input = typename Table::input_type;
  using Value = typename Table::value_type;
  using Subscripts = std::make_integer_sequence<int, Table::inputs>;

  Input inputs[Table::inputs];

  static KnownLookup query_of(const Answer& answer) {
    KnownLookup lookup{};
    const std::vector<double> query = numbers_of<double>(answer.query);
    for (int i = 0; i < Table::inputs; ++i) lookup.inputs[i] = static_cast<Input>(query.at(i));
    return lookup;
  }

  /// `table` is a Table, or its staged form.
  template <class Accessor>
  WARPTAB_HOST_DEVICE Value value_in(const Accessor& table) const {
    return value_in(table, Subscripts{});
  }

  /// The derivative by each input.
  std::vector<Value> derivatives() const { return derivatives(Subscripts{}); }

 private:
  template <class Accessor, int... I>
  WARPTAB_HOST_DEVICE Value value_in(const Accessor& table, std::integer_sequence<int, I...>) const {
    return table(inputs[I]...);
  }

  template <int... I>
  std::vector<Value> derivatives(std::integer_sequence<int, I...>) const {
    return {derivative<I, I...>()...};
  }

  template <int By, int... I>
  Value derivative() const {
    return Table{}.template derivative<By>(inputs[I]...);
  }
};

}  // namespace warptab::testing
