// One call of a table: its arguments, broadcast against each other, and the arrays for its results.
#pragma once

#include <algorithm>
#include <cstring>
#include <optional>
#include <span>
#include <utility>
#include <variant>
#include <vector>
#include <warptab/detail/lut/arithmetic.hpp>

#include "array.hpp"
#include "kernels/arguments.hpp"

namespace warptab::python {

/// An array, or a number that all points share.
using Argument = std::variant<Array, double, i64>;

/// The points whose inputs are gathered at a time on the CPU. They stay in the first-level cache.
inline constexpr u64 chunk_points = 1024;

/// What a table takes and gives.
struct Signature {
  bool family;
  bool indexed;
  int inputs;
  int outputs;
  scalar result;
};

struct Call {
  /// Throws unless the arguments suit the table, and the results have the type, the size and the device that they need.
  /// `shape` is the one that the arguments broadcast to.
  Call(const Signature& table, std::span<const Argument> arguments, std::span<const i64> shape, const Array& results,
       const std::optional<Array>& slopes);

  /// Whether the operands from `first` on are of this type, and hold the numbers of one point after another.
  bool is_packed(int first, scalar type) const;

  /// Calls `use` with a function from an offset to the operand's element there.
  template <class Use>
  void with_elements(int which, Use use) const {
    const operand& from = all.at[which];
    const void* data = from.data != nullptr ? from.data : &from.number;
    detail::all_scalars::dispatch(types[which], [&]<class Stored>(Stored) {
      use([data](i64 offset) {
        typename Stored::type element;
        std::memcpy(&element, static_cast<const char*>(data) + offset * i64{sizeof element}, sizeof element);
        if constexpr (Stored::value == scalar::f16) {
          return exact::from_half(element);
        } else {
          return element;
        }
      });
    });
  }

  /// Calls `use(i, element)` with an operand's element for each point `first + i`, on the CPU.
  template <class Use>
  void for_elements(int which, u64 first, u64 points, Use use) const {
    const i64 stride = all.at[which].strides[0];
    with_elements(which, [&](auto element_at) {
      for (u64 i = 0; i < points;) {
        const u64 row_end = std::min(points, i + all.extents[0] - (first + i) % all.extents[0]);
        for (i64 offset = all.offset_of(which, first + i); i < row_end; ++i, offset += stride) {
          use(i, element_at(offset));
        }
      }
    });
  }

  operands all{};
  /// One for each operand.
  std::vector<scalar> types;
  u64 count = 1;
  int device;
  void* values;
  /// Null if the call asks for none.
  void* gradients;
};

/// Whether a call can write its results straight into this array.
bool can_write_to(const Array& results, std::span<const Argument> arguments);

}  // namespace warptab::python
