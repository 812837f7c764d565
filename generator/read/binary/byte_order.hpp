// Words of binary files, whatever the host's byte order.
#pragma once

#include <cstdint>
#include <string_view>

namespace warptab::read {

/// Of up to 8 bytes.
inline std::uint64_t unsigned_of(std::string_view bytes, bool big_endian) {
  std::uint64_t word = 0;
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    word = word << 8 | static_cast<unsigned char>(bytes[big_endian ? i : bytes.size() - 1 - i]);
  }
  return word;
}

}  // namespace warptab::read
