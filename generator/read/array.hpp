// A named array of numbers, from source code or a binary file.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/inputs.hpp"
#include "read/number.hpp"

namespace warptab::read {

struct Array {
  /// With its namespaces, as in "legacy::qmc::kDirections".
  std::string name;
  Location declared;
  /// The file that the numbers' offsets refer to. Null for an array that is computed, or that a macro leaves out.
  const SourceFile* file = nullptr;
  /// The declared element type; the values have been converted to it, as a compiler would.
  std::optional<Scalar> type;
  /// Extents in the order in which the source writes its subscripts. A struct's members make one last extent.
  /// A ragged array has one extent, its number of rows.
  std::vector<std::size_t> shape;
  /// Fortran only: the first subscript of each extent, as declared. It is -2 for `t(-2:2)` and 1 for `t(5)`.
  std::vector<std::int64_t> lower_bounds;
  /// It comes from MATLAB, where a grid may have its axes in either order: `interp2` wants the last axis first.
  bool is_from_matlab = false;
  /// The last subscript varies fastest, in every language.
  std::vector<Number> values;
  /// Only for a ragged array, such as a list of lists or a table of pointers: where each row ends in `values`.
  std::vector<std::size_t> row_ends;
  /// The arrays that a table of pointers points to.
  std::vector<std::string> parts;
  /// Why the array cannot be evaluated. It is thrown only when this array is the one wanted.
  /// Such an array has no values, and a shape only if its declaration gives one.
  std::optional<Error> problem;
  /// Why the program may use other values than these, which are the array's initial ones.
  std::optional<Error> change;
  /// Only loops may change it, as the recurrence does that extends Sobol starting values.
  bool is_only_extended = false;

  bool ragged() const { return !row_ends.empty(); }
  std::size_t rows() const { return shape.empty() ? 0 : shape.front(); }
  std::span<const Number> row(std::size_t index) const {
    if (!ragged()) return std::span(values).subspan(index * (values.size() / rows()), values.size() / rows());
    const std::size_t begin = index == 0 ? 0 : row_ends[index - 1];
    return std::span(values).subspan(begin, row_ends[index] - begin);
  }
  /// For every use but as a recurrence's starting values: refuses an array that the program may change.
  void require_unchanged() const {
    if (change) throw Error(*change);
  }
  /// The same for Sobol starting values, which a loop may extend.
  void require_starting_values() const {
    if (!is_only_extended) require_unchanged();
  }
  Location where(const Number& number) const {
    return number.kind == Number::Kind::unset ? declared : file->at(number.offset);
  }
};

}  // namespace warptab::read
