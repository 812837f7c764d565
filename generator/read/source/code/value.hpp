// What an expression in source code evaluates to: a number, or an array of them.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <vector>

#include "read/numbers.hpp"
#include "read/source/code/constant.hpp"

namespace warptab::read::code {

/// An array that is too large is reported as such, even if none of its numbers is spelled out.
class TooLarge : public Error {
 public:
  using Error::Error;
};

/// The number of entries. Refuses a shape over the limit.
std::size_t entry_count(std::span<const std::size_t> shape, Location where);
/// A count that the code gives. Refuses one that is negative or over the limit.
std::size_t extent_of(Integer count, Location where);

struct Value {
  /// Empty for a single number. A MATLAB array has at least two extents, and a ragged one only its number of rows.
  Shape shape;
  /// The last subscript varies fastest. Entries after these are unset, so that a large array of zeros costs nothing.
  std::vector<Number> entries;
  /// Only for a ragged array.
  std::vector<std::size_t> row_ends;
  std::optional<Scalar> type;
  /// Only for a single number.
  Constant single;
  Location where;
  /// A Python list or tuple, which + joins and * repeats.
  bool is_list = false;
  /// A Python list made by repeating rows, which are then one object.
  bool shares_rows = false;
  /// Whether a NumPy array with no dtype is one of floats. Empty where only its entries tell.
  std::optional<bool> holds_reals;

  Value() = default;
  Value(const Constant& single, Location where) : type(single.type), single(single), where(where) {}
  Value(Shape shape, Location where) : shape(std::move(shape)), where(where) { entry_count(this->shape, where); }

  bool is_single() const { return shape.empty(); }
  std::size_t size() const { return row_ends.empty() ? entry_count(shape, where) : row_ends.back(); }
  Number number(std::size_t index) const;
  Constant at(std::size_t index) const { return is_single() ? single : Constant::of(number(index), type); }
  Location where_is(std::size_t index) const;
  /// Refuses an array of several numbers.
  Constant only() const;
  Integer integer() const { return only().as_integer(where); }
  bool is_zero() const;
  bool has_real() const;
  /// Refuses a ragged array.
  const Value& rectangular() const;
  void set(std::size_t index, const Number& number);
};

/// With the order of the subscripts reversed. Its entries are the original's in Fortran's and MATLAB's order.
Value transposed(Value value);
Value reshaped(Value value, Shape shape, bool first_fastest, Location where);
Value converted(Language language, Value value, Scalar type);
/// For an array with no dtype: NumPy drops a fraction among integers, and rounds a long integer among floats.
Value as_numpy_stores(Value value, Value& array);
/// Appends along the first subscript. Rows of another shape make a list ragged, and are refused in any other array.
void extend(Language language, Value& whole, Value part);
/// The list whose one row is `row`.
Value list_of(Value row);
/// The rows of a list.
std::vector<Value> rows_of(const Value& list);

/// What one subscript selects, counted from 0.
struct Slice {
  Integer first = 0;
  Integer step = 1;
  std::size_t count = 1;
  /// A single subscript leaves no extent in the result.
  bool single = true;
  Location where;

  Integer last() const { return first + step * (Integer{count} - 1); }
};

/// The indices of the entries selected, in order. Refuses a slice that passes the array's bounds.
std::vector<std::size_t> selection(const Value& array, std::span<const Slice> slices, bool first_fastest = false);
Shape selected_shape(std::span<const Slice> slices);
/// Makes the array at least that large, as an assignment does in MATLAB.
void grow(Value& array, std::span<const Slice> slices);

}  // namespace warptab::read::code
