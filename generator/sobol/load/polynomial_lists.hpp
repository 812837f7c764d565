// Finds the arrays that may list a table's polynomials.
#pragma once

#include <memory>
#include <span>
#include <vector>

#include "sobol/load/starts_layout.hpp"

namespace warptab::sobol {

/// The polynomials of one array, as entries without their m values.
struct Polynomials {
  std::vector<const read::Array*> arrays;
  std::shared_ptr<const std::vector<Entry>> entries;
  /// The slots before the first polynomial, and whether one of them is the identity's 1.
  std::size_t blanks = 0;
  bool marks_identity = false;
  /// Of the first ones: how many more are primitive than not, taking the usual degrees where none are stated.
  std::ptrdiff_t likelihood = 0;

  bool by_length() const { return entries->front().inner && !entries->front().stated_degree; }
  /// Whether only empty slots follow so many polynomials.
  bool end_after(std::size_t count) const {
    return blanks + count >= entries->size() ||
           ((*entries)[blanks + count].coefficients <= 0 && (*entries)[blanks + count].is_blank());
  }
};

/// Those with stated degrees come first, for a program that has such an array goes by it.
std::vector<Polynomials> find_polynomials(std::span<const read::Array* const> arrays);

/// Those of an array that is known to hold them, primitive or not. `degrees` may be null.
std::optional<Polynomials> stated_polynomials(const read::Array& array, bool inner, const read::Array* degrees);

}  // namespace warptab::sobol
