#include "sobol/values.hpp"

#include <array>
#include <charconv>

#include "sobol/gf2.hpp"

namespace warptab::sobol {

sobol_view<u64> view_of(const Table& table) {
  const Matrices& matrices = table.matrices;
  convention rules = table.convention;
  rules.last_index = low_bits(matrices.columns);
  return {{matrices.words.data(),
           static_cast<u32>(matrices.columns),
           1,
           static_cast<u32>(matrices.dimensions()),
           matrices.columns,
           table.shift.empty() ? nullptr : table.shift.data(),
           rules,
           {table.owen_seed ? scramble::owen : scramble::none, table.owen_seed.value_or(0)}}};
}

double number_of(std::uint64_t word, const convention& rules) {
  switch (rules.output) {
    case output::uniform_double:
      return detail::to_uniform<double>(word, rules);
    case output::uniform_float:
      return detail::to_uniform<float>(word, rules);
    case output::normal_double:
      return detail::to_normal<double>(word, rules);
    case output::normal_float:
      return detail::to_normal<float>(word, rules);
    case output::raw:
      break;
  }
  return static_cast<double>(word);
}

double number_at(std::uint64_t index, std::uint64_t word, const convention& rules) {
  return rules.output == output::uniform_double ? detail::to_uniform_at<double>(index, word, rules)
                                                : number_of(word, rules);
}

void append_coordinate(std::string& text, std::uint64_t index, std::uint64_t word, const convention& rules) {
  std::array<char, 32> digits;
  const auto written = rules.output == output::raw
                           ? std::to_chars(digits.begin(), digits.end(), word)
                           : std::to_chars(digits.begin(), digits.end(), number_at(index, word, rules),
                                           std::chars_format::general, gives_floats(rules.output) ? 9 : 17);
  text.append(digits.begin(), written.ptr);
}

}  // namespace warptab::sobol
