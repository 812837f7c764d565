// Compares a table with an old program's output.
#pragma once

#include <cstddef>
#include <optional>
#include <warptab/detail/sobol/stream.hpp>

#include "base/sobol_names.hpp"
#include "sobol/table.hpp"
#include "sobol/verify/stream.hpp"

namespace warptab::sobol {

/// One number of a stream. Its order is that of the lines.
struct Place {
  std::size_t point;
  std::size_t dimension;

  auto operator<=>(const Place&) const = default;
};

struct Comparison {
  /// The first number that the table does not give, or that lies past its end.
  std::optional<Place> difference;
  /// Normals before that which match only within normal_allowance().
  std::size_t inexact = 0;
  std::optional<Place> first_inexact;
};

/// Compares the dimensions that both have, under `rules` in place of the table's convention. If their widths differ,
/// the table's words are cut or extended.
Comparison compare(const Table& table, const convention& rules, const Stream& stream);

/// The same for some of the stream's points, counted as it lists them.
Comparison compare(const Table& table, const convention& rules, const Stream& stream, range points);

}  // namespace warptab::sobol
