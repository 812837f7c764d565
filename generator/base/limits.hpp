// Input sizes that are refused at once, and by name.
#pragma once

#include <cstdint>

namespace warptab::limits {

inline constexpr std::uint64_t file_bytes = std::uint64_t{256} << 20;
inline constexpr std::uint64_t dimensions = std::uint64_t{1} << 17;
inline constexpr std::uint64_t entries = std::uint64_t{1} << 26;
inline constexpr int nesting = 64;

}  // namespace warptab::limits
