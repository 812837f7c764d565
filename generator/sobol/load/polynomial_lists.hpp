// Finds the arrays that may list a table's polynomials.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "sobol/load/starts_layout.hpp"

namespace warptab::sobol {

/// The polynomials of one array, as entries without their m values.
struct Polynomials {
  /// That array, and the array of their degrees if there is one.
  std::vector<const read::Array*> arrays;
  std::shared_ptr<const std::vector<Entry>> entries;

  /// Whether only the number of starting values gives each degree.
  bool by_length() const { return entries->front().inner && !entries->front().stated_degree; }
};

/// Every list whose first polynomials are mostly primitive.
std::vector<Polynomials> find_polynomials(std::span<const read::Array* const> arrays);

/// Those of an array that is known to hold them, primitive or not. `degrees` may be null.
Polynomials stated_polynomials(const read::Array& array, bool inner, const read::Array* degrees);

}  // namespace warptab::sobol
