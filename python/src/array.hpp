// A caller's array, of any library and on any device.
#pragma once

#include <span>
#include <stdexcept>
#include <string>
#include <vector>
#include <warptab/detail/scalar.hpp>

namespace warptab::python {

using detail::scalar;

inline constexpr int on_cpu = -1;

/// It owns nothing.
struct Array {
  void* data;
  scalar type;
  std::span<const i64> extents;
  /// In elements.
  std::vector<i64> strides;
  /// on_cpu, or the number of a GPU.
  int device;

  u64 size() const;
  /// Whether its elements follow one another, with the last subscript fastest.
  bool is_contiguous() const;
  /// Whether the memory from its lowest element to its highest meets that of the other.
  bool may_overlap(const Array& other) const;
};

/// An array of the wrong dtype. Python raises it as a TypeError.
class WrongType : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// As NumPy calls it: "float32".
std::string dtype_name(scalar type);

/// "the CPU" or "GPU 0".
std::string device_name(int device);

}  // namespace warptab::python
