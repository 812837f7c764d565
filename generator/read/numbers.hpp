// A list of numbers that need not be stored as one.
//
// A Number takes 16 bytes, and a table may have 64 million entries of one byte. So a list is only its size and a
// function from an index to a number. The function may decode a file's bytes, compute an even knot, or look into
// another list: reversing an axis or joining a family then copies nothing.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <vector>

#include "base/diagnostic.hpp"
#include "read/number.hpp"

namespace warptab::read {

/// Never changes, and is cheap to copy.
class Numbers {
 public:
  struct Iterator {
    using value_type = Number;
    using difference_type = std::ptrdiff_t;

    const Numbers* numbers = nullptr;
    std::size_t index = 0;

    Number operator*() const { return (*numbers)[index]; }
    Iterator& operator++() { return *this = {numbers, index + 1}; }
    Iterator operator++(int) { return {numbers, index++}; }
    bool operator==(const Iterator&) const = default;
  };

  Numbers() = default;
  Numbers(std::size_t size, std::function<Number(std::size_t)> number_at);
  Numbers(std::vector<Number> numbers);  // NOLINT(google-explicit-constructor): a vector is such a list.

  std::size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  Number operator[](std::size_t index) const { return (*number_at_)(index); }
  Number front() const { return (*this)[0]; }
  Number back() const { return (*this)[size_ - 1]; }
  Iterator begin() const { return {this, 0}; }
  Iterator end() const { return {this, size_}; }

  /// A list of `size` numbers, whose entry i is entry `source_of(i)` of this one.
  template <class Index>
  Numbers gather(std::size_t size, Index source_of) const {
    return {size, [source = *this, source_of](std::size_t index) { return source[source_of(index)]; }};
  }

  Numbers slice(std::size_t first, std::size_t size) const;
  std::vector<Number> to_vector() const;

 private:
  std::size_t size_ = 0;
  std::shared_ptr<const std::function<Number(std::size_t)>> number_at_;
};

/// The lists one after another.
Numbers concatenate(std::vector<Numbers> parts);

/// MATLAB's base:step:limit, with the roundings of Octave.
Numbers colon_range(double base, double step, double limit, Location where);

/// The extents of an array, slowest first.
using Shape = std::vector<std::size_t>;

std::size_t count_entries(const Shape& shape);
Shape without_ones(Shape shape);

/// Reorders the subscripts of an array of this shape: subscript k of the result is subscript `order[k]` of the source.
/// The order {1, 0} transposes a matrix. Subscripts that `order` does not reach stay last.
Numbers permute(const Numbers& numbers, const Shape& shape, const std::vector<std::size_t>& order);

/// The order that turns `count` subscripts round.
std::vector<std::size_t> reversed_order(std::size_t count);

/// An array of this shape, from numbers whose first subscript varies fastest, as in Fortran and MATLAB.
Numbers from_column_major(const Numbers& numbers, const Shape& shape);

}  // namespace warptab::read
