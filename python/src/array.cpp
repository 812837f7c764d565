#include "array.hpp"

#include <fmt/format.h>

#include <utility>

namespace warptab::python {
namespace {

/// The address of an array's lowest byte, and the one after its highest.
std::pair<u64, u64> bounds_of(const Array& array) {
  const i64 bytes = size_of(array.type);
  auto low = reinterpret_cast<u64>(array.data);
  u64 high = low + bytes;
  for (std::size_t i = 0; i < array.extents.size(); ++i) {
    (array.strides[i] < 0 ? low : high) += (array.extents[i] - 1) * array.strides[i] * bytes;
  }
  return {low, high};
}

}  // namespace

u64 Array::size() const {
  u64 count = 1;
  for (const i64 extent : extents) count *= extent;
  return count;
}

bool Array::is_contiguous() const {
  i64 expected = 1;
  for (std::size_t i = extents.size(); i-- > 0;) {
    if (extents[i] != 1 && strides[i] != expected) return false;
    expected *= extents[i];
  }
  return true;
}

bool Array::may_overlap(const Array& other) const {
  const auto [low, high] = bounds_of(*this);
  const auto [other_low, other_high] = bounds_of(other);
  return low < other_high && other_low < high;
}

std::string dtype_name(scalar type) {
  using detail::all_scalars;
  const char* kind = all_scalars::is_real(type) ? "float" : all_scalars::is_unsigned(type) ? "uint" : "int";
  return fmt::format("{}{}", kind, 8 * size_of(type));
}

std::string device_name(int device) { return device == on_cpu ? "the CPU" : fmt::format("GPU {}", device); }

}  // namespace warptab::python
