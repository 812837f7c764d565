#include "sobol/verify/compare.hpp"

#include <algorithm>

#include "sobol/gf2.hpp"
#include "sobol/values.hpp"

namespace warptab::sobol {

Comparison compare(const Table& table, const convention& rules, const Stream& stream) {
  return compare(table, rules, stream, stream.size());
}

Comparison compare(const Table& table, const convention& rules, const Stream& stream, range points) {
  sobol_view<u64> view = view_of(table);
  view.convention.order = rules.order;
  view.convention.first_index = rules.first_index;

  const std::size_t dimensions = std::min(table.matrices.dimensions(), stream.dimensions());
  const bool raw = rules.output == output::raw;
  if (raw && stream.kind() != Stream::Kind::words) return {Place{points.first, 0}};

  Comparison result;
  const auto differing_at = [&](std::size_t point, std::size_t dimension) {
    result.difference = Place{point, dimension};
    return result;
  };
  for (std::size_t point = points.first; point < points.first + points.count; ++point) {
    const std::uint64_t position = stream.position(point);
    if (!table.reaches(position, rules.first_index)) return differing_at(point, 0);
    for (std::size_t d = 0; d < dimensions; ++d) {
      const std::uint64_t word = realigned(view.word(position, d), table.matrices.bits, rules.bits);
      if (raw) {
        if (word == stream.word(point, d)) continue;
        return differing_at(point, d);
      }
      const double number = number_at(position + rules.first_index, word, rules);
      const Interval printed = stream.interval(point, d);
      if (printed.holds(number)) continue;
      if (!printed.widened(normal_allowance(rules)).holds(number)) return differing_at(point, d);
      if (result.inexact++ == 0) result.first_inexact = Place{point, d};
    }
  }
  return result;
}

}  // namespace warptab::sobol
