// A rectangular array of numbers, from any kind of file.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "base/inputs.hpp"
#include "base/scalar.hpp"
#include "read/array.hpp"
#include "read/numbers.hpp"

namespace warptab::read {

struct Dataset {
  std::string name;
  Location declared;
  /// The file that the numbers' offsets refer to.
  const SourceFile* file = nullptr;
  /// The type that the file stores, if it says.
  std::optional<Scalar> type;
  Shape shape;
  /// The last subscript varies fastest.
  Numbers values;
  /// Why the values cannot be had. It is thrown only when this array is the one wanted.
  std::optional<Error> problem;
  /// The name of each subscript, as NetCDF gives them; or none.
  std::vector<std::string> dimensions;
  /// The first index of each subscript, as Fortran declares them; or none.
  std::vector<std::int64_t> lower_bounds;
  /// MATLAB's interp2 takes a grid as Z(y, x), and its interpn as Z(x, y).
  bool from_matlab = false;
  /// The shape is only that of lines of text, which may be wrapped at any width.
  bool from_lines = false;

  /// Without its namespaces or groups.
  std::string short_name() const { return name.substr(name.find_last_of(":/") + 1); }
  bool is_vector() const;
};

/// Fails unless the array is rectangular. Entries that the source leaves out are zeros.
Dataset to_dataset(const Array& array);
Array to_array(const Dataset& dataset);

/// "p[2][3]"
std::string describe(const Dataset& dataset);

/// Gives each number of a file that has no lines an offset of its own, which errors show as in "t.h5:p[1][2]".
void locate_by_index(SourceFile& file, std::span<Dataset> datasets);

}  // namespace warptab::read
