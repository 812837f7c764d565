#include "base/key_value.hpp"

#include <charconv>
#include <cmath>

namespace warptab {

std::uint64_t KeyValue::whole() const {
  const bool hex = text.starts_with("0x") || text.starts_with("0X");
  const char* end = text.data() + text.size();
  std::uint64_t value = 0;
  const auto read = std::from_chars(text.data() + (hex ? 2 : 0), end, value, hex ? 16 : 10);
  if (read.ec != std::errc() || read.ptr != end) fail(where, "'{}' is not a whole number from 0 to 2^64 - 1", text);
  return value;
}

double KeyValue::real() const {
  const char* end = text.data() + text.size();
  double value = 0;
  const auto read = std::from_chars(text.data() + (text.starts_with('+') ? 1 : 0), end, value);
  if (read.ec != std::errc() || read.ptr != end || !std::isfinite(value)) {
    fail(where, "'{}' is not a finite number", text);
  }
  return value;
}

}  // namespace warptab
